//! The field against big integers, at the limits that random points never reach.

use num_bigint::BigUint;
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::available;
use super::field::{Field, Limbs, Loose, splat, square_both};

fn p() -> BigUint {
    (BigUint::from(1u8) << 255) - 19u8
}

fn values<const LOOSE: bool>(element: &Limbs<LOOSE>) -> [BigUint; 4] {
    let limbs = element.limbs();
    let term = |lane: usize, i: usize| BigUint::from(limbs[i][lane]) << (51 * i).div_ceil(2);
    [0, 1, 2, 3].map(|lane| (0..10).map(|i| term(lane, i)).sum::<BigUint>() % p())
}

fn size(limb: usize) -> u64 {
    1 << (26 - limb % 2)
}

/// Lane 0 has every limb at `percent` of its size, lane 1 is near p or 2^255, and the others mix
/// edges with random limbs.
fn edgy<const LOOSE: bool>(percent: u64, rng: &mut ChaCha20Rng) -> Limbs<LOOSE> {
    Limbs::from_limbs(std::array::from_fn(|i| {
        let most = size(i) * percent / 100;
        let near_p = size(i) - 1 - if i == 0 { rng.next_u64() % 24 } else { 0 };
        let mut mixed =
            || [0, size(i) - 1, size(i), most, rng.next_u64() % most][rng.next_u32() as usize % 5];
        [most, near_p, mixed(), mixed()]
    }))
}

#[target_feature(enable = "avx2")]
fn assert_holds<const LOOSE: bool>(element: Limbs<LOOSE>, expected: impl Fn(usize) -> BigUint) {
    let percent = if LOOSE { 302 } else { 101 };
    for (i, lanes) in element.limbs().iter().enumerate() {
        assert!(lanes.iter().all(|&limb| limb <= size(i) * percent / 100), "limb {i} is too large");
    }
    let [zero, negative]: [[u64; 4]; 2] =
        bytemuck::cast([element.is_zero(), element.is_negative()]);
    for (lane, bytes) in element.to_bytes().iter().enumerate() {
        let expected = expected(lane) % p();
        assert_eq!(BigUint::from_bytes_le(bytes), expected);
        assert_eq!((zero[lane] != 0, negative[lane] != 0), (expected.bits() == 0, expected.bit(0)));
    }
}

#[target_feature(enable = "avx2")]
fn check_edges(rng: &mut ChaCha20Rng) {
    let (a, b): (Loose, Loose) = (edgy(302, rng), edgy(302, rng));
    let (x, y) = (values(&a), values(&b));
    assert_holds(a, |lane| x[lane].clone());
    assert_holds(a.times(&b), |lane| &x[lane] * &y[lane]);

    let (a, b): (Field, Field) = (edgy(101, rng), edgy(101, rng));
    let (x, y) = (values(&a), values(&b));
    assert_holds(a.plus(&b), |lane| &x[lane] + &y[lane]);
    assert_holds(a.minus(&b), |lane| &x[lane] + p() - &y[lane]);
    assert_holds(Field::unpack(&a.pack()).negated(), |lane| p() - &x[lane]);
    assert_holds(Field::unpack_signed(&a.pack(), splat(u64::MAX)), |lane| p() - &x[lane]);
    let (mut a, mut b) = (a, b);
    square_both(&mut a, &mut b, 1);
    assert_holds(a, |lane| &x[lane] * &x[lane]);
    assert_holds(b, |lane| &y[lane] * &y[lane]);
}

#[test]
fn arithmetic_is_exact_and_keeps_its_bounds_with_limbs_at_their_limits() {
    if !available() {
        eprintln!("skipped: this processor has no AVX2");
        return;
    }
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    for _ in 0..3000 {
        with_avx2!(check_edges, rng);
    }
}
