//! The floor under any scan: reading its arrays and doing nearly nothing with them.

use blindtab_pir::Group;

/// XORs every byte, with the widest vectors that the processor has, from `STREAMS` places at once.
pub fn plain_read<const STREAMS: usize>(groups: &[Group]) {
    for array in groups.iter().flat_map(Group::scanned_arrays) {
        let lines = array.as_chunks::<64>().0;
        let length = lines.len() / STREAMS;
        assert_eq!(length * STREAMS * 64, array.len());
        let streams: [_; STREAMS] = std::array::from_fn(|i| &lines[i * length..][..length]);
        std::hint::black_box(pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut total = [0u8; 64];
                for i in 0..length {
                    for stream in streams {
                        total = std::array::from_fn(|k| total[k] ^ stream[i][k]);
                    }
                }
                total
            },
        ));
    }
}
