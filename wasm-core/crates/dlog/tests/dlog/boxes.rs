use std::sync::Arc;

use blindtab_dlog::{Batch, Decoder, Field, vartime_mul_base};

use crate::{EXACT, NOISED, batch, between, pack, points, rng};

#[test]
fn small_multiples_agree_with_dalek() {
    let logs = [0, 1, -1, 255, 256, -65_536, (1 << 44) - 1, i64::MAX, i64::MIN];
    assert_eq!(logs.map(vartime_mul_base)[..], points(&logs));
}

#[test]
fn every_value_of_a_small_packing_is_found_and_no_other() {
    let fields = [
        Field { radix: 35, headroom: 5, cap: 3 },
        Field { radix: 15, headroom: 3, cap: 1 },
        Field { radix: 11, headroom: 1, cap: 1 },
    ];
    let (lowest, highest) = (pack(&fields, &[-5, -3, -1]), pack(&fields, &[29, 11, 9]));
    let unlimited = Batch { ballots: 8, values_per_ballot: u32::MAX };
    let logs: Vec<_> = (lowest..=highest).collect();
    assert_eq!(logs.len(), 35 * 15 * 11);

    // A new decoder for each few values keeps the box small, so that giant steps find them.
    for logs in logs.chunks(5).chain([&logs[..]]) {
        assert_eq!(Decoder::new(&fields).decode(&points(logs), unlimited).unwrap().logs, logs);
    }
    for outside in [lowest - 1, highest + 1] {
        assert!(Decoder::new(&fields).decode(&points(&[outside]), unlimited).is_err());
    }
}

#[test]
fn a_few_ballots_need_no_large_table() {
    let rng = &mut rng(1);
    let mut logs = vec![0; 192];
    for log in &mut logs[..40] {
        *log = pack(&EXACT, &[between(0, 30, rng), between(0, 4, rng), between(0, 2, rng)]);
    }
    let decoded = Decoder::new(&EXACT).decode(&points(&logs), batch(10)).unwrap();
    assert_eq!(decoded.logs, logs);
    assert!(decoded.work.steps() < 3_000, "{:?}", decoded.work);
}

#[test]
fn the_table_grows_with_need_and_serves_the_next_batch() {
    let rng = &mut rng(2);
    let mut noisy = || [between(-90, 90, rng), between(-25, 25, rng), between(-25, 25, rng)];
    let logs: Vec<_> = (0..192).map(|_| pack(&NOISED, &noisy())).collect();
    let decoder = Decoder::new(&NOISED);
    let [first, second] = [(); 2].map(|()| decoder.decode(&points(&logs), batch(10)).unwrap());

    assert_eq!([&first.logs, &second.logs], [&logs; 2]);
    assert!(first.work.steps() < 80_000, "{:?}", first.work);
    assert!(second.work.steps() < first.work.steps() / 3, "{:?}", second.work);
}

#[test]
fn the_process_keeps_one_decoder_for_a_packing() {
    assert!(Arc::ptr_eq(&Decoder::shared(&EXACT), &Decoder::shared(&EXACT)));
    assert!(!Arc::ptr_eq(&Decoder::shared(&EXACT), &Decoder::shared(&NOISED)));
}

#[test]
fn two_wide_fields_decode_too() {
    let fields = [
        Field { radix: 3 * (1 << 20) + 897, headroom: 448, cap: 3 },
        Field { radix: (1 << 20) + 225, headroom: 112, cap: 1 },
    ];
    let logs = [[0, 0], [-448, -112], [90_000, 3], [7_000, 900]].map(|own| pack(&fields, &own));
    assert_eq!(Decoder::new(&fields).decode(&points(&logs), batch(1 << 20)).unwrap().logs, logs);
}
