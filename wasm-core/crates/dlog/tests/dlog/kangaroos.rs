use blindtab_dlog::kangaroo::{RANGE, UNIT_STEPS, solve};

use crate::{LARGE, MAX_BATCH, NOISED, batch, between, pack, points, rng};

#[test]
fn logs_across_the_whole_range_are_found() {
    let rng = &mut rng(1);
    let mut logs = vec![0, 1, RANGE - 1];
    logs.extend((0..5).map(|_| between(0, RANGE - 1, rng)));
    assert_eq!(solve(&points(&logs)).unwrap().logs, logs);
}

#[test]
fn the_extremes_of_a_full_batch_decode() {
    let digits = [[49_824, 17_056, 16_552], [-672, -672, -168], [-672, 17_056, -168], [0, 0, 0]];
    let logs = digits.map(|digits| pack(&NOISED, &digits));
    let decoded = LARGE.decode(&points(&logs), batch(MAX_BATCH)).unwrap();
    assert_eq!(decoded.logs, logs);
    assert!(decoded.work.kangaroo_logs >= 2, "{:?}", decoded.work);
}

#[test]
#[ignore = "takes about two core-minutes"]
fn the_most_hostile_valid_batch_decodes() {
    // All 32 entries of every ballot go to ads that end up just beyond the boxes. That takes
    // conversions, which two planes count.
    let (rng, each) = (&mut rng(2), 2_800);
    let ads = 32 * i64::from(MAX_BATCH) / each;
    let logs: Vec<_> =
        (0..2 * ads).map(|_| pack(&NOISED, &[between(each, 3 * each, rng), each, each])).collect();
    let decoded = LARGE.decode(&points(&logs), batch(MAX_BATCH)).unwrap();
    assert_eq!(decoded.logs, logs);
    assert_eq!(decoded.work.kangaroo_logs, logs.len());
    assert!(decoded.work.steps() < 3 * UNIT_STEPS * logs.len() as u64, "{:?}", decoded.work);
}
