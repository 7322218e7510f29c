//! The field against big integers, at the limits that random points never reach.

use num_bigint::BigUint;
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::available;
use super::constants::ZERO;
use super::field::shape::{LIMBS, Sum, bounds};
use super::field::{Field, square_both};
use crate::vector::simd::splat;

type Limbs = [[u64; 4]; LIMBS];

/// Indices into `bounds`.
const CARRIED: usize = 0;
const SUM: usize = 1;

fn p() -> BigUint {
    (BigUint::from(1u8) << 255) - 19u8
}

fn offset(limb: usize) -> usize {
    (255 * limb).div_ceil(LIMBS)
}

fn size(limb: usize) -> u64 {
    1 << (offset(limb + 1) - offset(limb))
}

fn values(limbs: Limbs) -> [BigUint; 4] {
    let term = |lane: usize, i: usize| BigUint::from(limbs[i][lane]) << offset(i);
    [0, 1, 2, 3].map(|lane| (0..LIMBS).map(|i| term(lane, i)).sum::<BigUint>() % p())
}

/// Lane 0 has every limb at its bound, lane 1 is near p or 2^255, and the others mix edges with
/// random limbs.
fn edgy(kind: usize, rng: &mut ChaCha20Rng) -> Limbs {
    std::array::from_fn(|i| {
        let most = bounds(size(i))[kind];
        let near_p = size(i) - 1 - if i == 0 { rng.next_u64() % 24 } else { 0 };
        let mut mixed =
            || [0, size(i) - 1, size(i), most, rng.next_u64() % most][rng.next_u32() as usize % 5];
        [most, near_p, mixed(), mixed()]
    })
}

#[target_feature(enable = "avx2")]
fn assert_holds(kind: usize, limbs: Limbs, expected: impl Fn(usize) -> BigUint) {
    for (i, lanes) in limbs.iter().enumerate() {
        assert!(lanes.iter().all(|&limb| limb <= bounds(size(i))[kind]), "limb {i} is too large");
    }
    let expected = [0, 1, 2, 3].map(|lane| expected(lane) % p());
    assert_eq!(Sum::from_limbs(limbs).to_bytes().map(|b| BigUint::from_bytes_le(&b)), expected);
    if kind == CARRIED {
        let element = Field::from_limbs(limbs);
        let [zero, negative]: [[u64; 4]; 2] =
            bytemuck::cast([element.equals(&ZERO), element.is_negative()]);
        assert_eq!(zero.map(|mask| mask != 0), expected.each_ref().map(|x| x.bits() == 0));
        assert_eq!(negative.map(|mask| mask != 0), expected.each_ref().map(|x| x.bit(0)));
    }
}

#[target_feature(enable = "avx2")]
fn check_edges(rng: &mut ChaCha20Rng) {
    let (a, b) = (Sum::from_limbs(edgy(SUM, rng)), Sum::from_limbs(edgy(SUM, rng)));
    let (x, y) = (values(a.limbs()), values(b.limbs()));
    assert_holds(SUM, a.limbs(), |lane| x[lane].clone());
    assert_holds(CARRIED, a.times(&b).limbs(), |lane| &x[lane] * &y[lane]);

    let [mut a, mut b] = [edgy(CARRIED, rng), edgy(CARRIED, rng)].map(Field::from_limbs);
    let (x, y) = (values(a.limbs()), values(b.limbs()));
    assert_holds(CARRIED, a.limbs(), |lane| x[lane].clone());
    assert_holds(SUM, a.plus(&b).limbs(), |lane| &x[lane] + &y[lane]);
    assert_holds(SUM, a.minus(&b).limbs(), |lane| &x[lane] + p() - &y[lane]);
    assert_holds(CARRIED, Field::unpack(&a.pack()).negated().limbs(), |lane| p() - &x[lane]);
    let negated = Field::unpack_signed(&a.pack(), splat(u64::MAX));
    assert_holds(SUM, negated.limbs(), |lane| p() - &x[lane]);
    square_both(&mut a, &mut b, 1);
    assert_holds(CARRIED, a.limbs(), |lane| &x[lane] * &x[lane]);
    assert_holds(CARRIED, b.limbs(), |lane| &y[lane] * &y[lane]);
}

#[test]
fn arithmetic_is_exact_and_keeps_its_bounds_with_limbs_at_their_limits() {
    if !available() {
        eprintln!("skipped: this processor cannot run {}", module_path!());
        return;
    }
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    for _ in 0..3000 {
        with_avx2!(check_edges, rng);
    }
}
