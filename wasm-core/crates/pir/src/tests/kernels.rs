use std::array::from_fn;

use rand_core::Rng;

use super::{Catalog, params, rng};
use crate::Kernel;
use crate::ring::{NARROW, Prime};
use crate::server::kernel::{Scan, Selectors, Sum};
use crate::server::matrix::{Line, Run, STREAMS, TERMS};

/// Scans one row whose entries come from `m` and `y`, and checks it against 128-bit arithmetic.
fn scans_one_row(prime: Prime, mut m: impl FnMut(usize) -> i32, mut y: impl FnMut(usize) -> i32) {
    let row: [Line; TERMS] = from_fn(|term| Line(from_fn(|_| m(term))));
    let selectors: Selectors = from_fn(|term| Line(from_fn(|_| y(term))));
    let runs: [[Run; 1]; STREAMS] = from_fn(|stream| [from_fn(|i| row[i * STREAMS + stream])]);
    let before = Sum(from_fn(|i| if i % 3 == 0 { i as u32 } else { prime.value - i as u32 }));
    let rho = from_fn(|i| i as u32 ^ 0b10101);

    let (q, over_r) = (i128::from(prime.value), prime.reciprocal(prime.power(2, 32)));
    let expected = from_fn(|i| {
        let terms =
            row.iter().zip(&selectors).map(|(m, y)| i128::from(m.0[i]) * i128::from(y.0[i]));
        let total =
            terms.sum::<i128>() * i128::from(over_r) + i128::from(before.0[rho[i] as usize]);
        total.rem_euclid(q) as u32
    });
    for kernel in [Kernel::PORTABLE, Kernel::fastest()] {
        let mut sums = [before];
        let streams = from_fn(|stream| &runs[stream][..]);
        kernel.scan(Scan { prime, streams, rho, selectors: &[&selectors], sums: &mut sums });
        assert_eq!(sums[0].0, expected, "{}", kernel.name());
    }
}

#[test]
fn every_kernel_is_exact_at_the_largest_entries() {
    for prime in NARROW {
        let most = (prime.value / 2) as i32;
        for (m, y) in [(most, most), (most, -most), (-most, most), (-most, -most), (0, most)] {
            scans_one_row(prime, |_| m, |_| y);
            for turn in 0..TERMS {
                scans_one_row(prime, |term| if term < turn { m } else { -m }, |_| y);
            }
        }
    }
}

#[test]
fn every_kernel_is_exact_on_random_entries() {
    let (mut left, mut right) = (rng(1), rng(2));
    for prime in NARROW {
        let centred = |word: u32| prime.centre(word % prime.value);
        for _ in 0..500 {
            scans_one_row(prime, |_| centred(left.next_u32()), |_| centred(right.next_u32()));
        }
    }
}

#[test]
fn every_kernel_gives_the_same_answer_at_every_shard_size() {
    for m in [128u32, 256, 512, 1024, 2048, 4096] {
        let catalog = Catalog::new(params(m, 2048, m.div_ceil(2048)), |_, _| None);
        let (request, _) = catalog.ask(&vec![1; catalog.params.shards()], 1);
        let portable = catalog.groups[0].answer_with(Kernel::PORTABLE, &[&request]).unwrap();
        assert!(portable.concat() == catalog.answer(&request), "m = {m}");
    }
}

#[test]
fn batches_and_threads_do_not_change_an_answer() {
    let catalog = Catalog::full(params(128, 384, 1));
    let requests: Vec<_> = (0..19).map(|turn| catalog.ask(&[turn; 32], turn as u64).0).collect();
    let singly: Vec<_> = requests.iter().map(|request| catalog.answer(request)).collect();

    let requests: Vec<_> = requests.iter().map(Vec::as_slice).collect();
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| catalog.groups[0].answer(&requests)).unwrap() == singly);
    }
    assert!(catalog.groups[0].answer(&[]).unwrap().is_empty());
}
