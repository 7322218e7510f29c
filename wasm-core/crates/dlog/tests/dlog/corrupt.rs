use blindtab_dlog::kangaroo::{UNIT_STEPS, solve};
use blindtab_dlog::{Decoder, vartime_mul_base};
use curve25519_dalek::RistrettoPoint;

use crate::{EXACT, LARGE, MAX_BATCH, NOISED, batch, pack, points, rng};

/// All sizes of table together, and the searches that lead to building them.
const GROWING: u64 = 3 << 22;

/// The units that walks still running add to a search's limit.
fn under_way() -> u64 {
    24 * rayon::current_num_threads() as u64
}

/// Points whose logs are far out of range. Stepping from one random point saves making many.
fn random_points(count: usize) -> Vec<RistrettoPoint> {
    let (first, step) = (RistrettoPoint::random(&mut rng(1)), vartime_mul_base(1));
    std::iter::successors(Some(first), |last| Some(last + step)).take(count).collect()
}

#[test]
fn a_count_that_the_ballots_cannot_reach_is_corrupt() {
    let decode = |digits: [i64; 3], copies| {
        Decoder::new(&EXACT).decode(&points(&vec![pack(&EXACT, &digits); copies]), batch(2))
    };
    assert!(decode([6, 2, 2], 96).is_ok());
    assert!(decode([6, 2, 2], 97).is_err());
    for digits in [[7, 0, 0], [0, 3, 0], [0, 0, 3], [-1, 0, 0]] {
        assert!(decode(digits, 1).is_err());
    }
}

#[test]
fn a_random_point_in_a_small_batch_needs_no_kangaroo() {
    let corrupt = Decoder::new(&EXACT).decode(&random_points(1), batch(20)).unwrap_err();
    assert!(corrupt.steps < 1_000, "{corrupt:?}");
}

#[test]
fn one_random_point_in_a_full_batch_is_given_up_at_the_limit() {
    let mut points = points(&[pack(&NOISED, &[40, -3, 2]); 63]);
    points.extend(random_points(1));
    let corrupt = LARGE.decode(&points, batch(MAX_BATCH)).unwrap_err();
    assert!(corrupt.steps >= 128 * UNIT_STEPS, "{corrupt:?}");
    assert!(corrupt.steps < GROWING + (136 + under_way()) * UNIT_STEPS, "{corrupt:?}");
}

#[test]
#[ignore = "takes about forty core-seconds"]
fn a_huge_batch_of_random_points_is_given_up_in_its_first_slab() {
    let corrupt = LARGE.decode(&random_points(3 << 16), batch(MAX_BATCH)).unwrap_err();
    assert!(corrupt.steps < GROWING + 4096 * 6_000, "{corrupt:?}");
}

#[test]
fn random_points_throughout_are_given_up_by_counting_entries() {
    // 1,024 ballots have 98,304 entries: too few to take 4,096 values beyond 24 ballots each.
    let corrupt = Decoder::new(&EXACT).decode(&random_points(3 << 16), batch(1024)).unwrap_err();
    assert!(corrupt.steps < 500_000, "{corrupt:?}");
}

#[test]
#[ignore = "takes about forty core-seconds"]
fn kangaroos_give_up_many_random_points_far_sooner_than_one_by_one() {
    let corrupt = solve(&random_points(12)).unwrap_err();
    // Taking every point to the limit would cost 12 × 128 units.
    assert!(corrupt.steps < (3 * 128 + under_way()) * UNIT_STEPS, "{corrupt:?}");
}
