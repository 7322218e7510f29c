//! Ristretto decoding and encoding (RFC 9496, sections 4.3.1 and 4.3.2), eight points at a time.

use std::arch::x86_64::{
    _mm256_andnot_si256 as and_not, _mm256_movemask_epi8 as bits, _mm256_or_si256 as or,
};

use curve25519_dalek::RistrettoPoint;

use super::constants::{D, INVSQRT_A_MINUS_D, ONE, SQRT_M1, ZERO};
use super::field::Field;
use super::point::{Block, Point};
use super::root::inverse_roots;
use crate::codec;

/// Blocks that are decoded or encoded together.
pub const BLOCKS: usize = 2;
/// The points in them.
pub const RUN: usize = 4 * BLOCKS;

/// Decodes up to [`RUN`] points, filled up with the identity, and says whether all were valid.
#[target_feature(enable = "avx2")]
pub fn decode(encodings: &[[u8; 32]]) -> ([Block; BLOCKS], bool) {
    let mut bytes = [[[0; 32]; 4]; BLOCKS];
    bytes.as_flattened_mut()[..encodings.len()].copy_from_slice(encodings);
    let mut valid = encodings.iter().all(is_canonical_and_even);

    let terms = bytes.each_ref().map(|bytes| {
        let s = Field::from_bytes(bytes);
        let ss = s.squared();
        let (u1, u2) = (ONE.minus(&ss), ONE.plus(&ss));
        let u2_squared = u2.squared();
        let v = D.times(&u1.squared()).negated().minus(&u2_squared);
        (v.times(&u2_squared), s, u1, u2, v)
    });
    let roots = inverse_roots(&terms.each_ref().map(|terms| terms.0));
    let blocks = std::array::from_fn(|i| {
        let ((_, s, u1, u2, v), (root, is_square)) = (&terms[i], &roots[i]);
        let x_denominator = root.times(u2);
        let x = s.plus(s).times(&x_denominator).absolute();
        let y = u1.times(&root.times(&x_denominator).times(v));
        let t = x.times(&y);
        valid &= bits(and_not(or(t.is_negative(), y.equals(&ZERO)), *is_square)) == -1;
        Point { x, y, z: ONE, t }.pack()
    });
    (blocks, valid)
}

/// Whether s < 2^255 − 19 and s is not negative.
fn is_canonical_and_even(s: &[u8; 32]) -> bool {
    let [low, high]: [u128; 2] = bytemuck::must_cast(*s);
    low.is_multiple_of(2) && (high, low) < (u128::MAX >> 1, u128::MAX - 18)
}

/// Encodes in constant time.
#[target_feature(enable = "avx2")]
pub fn encode(points: &[Point; BLOCKS]) -> [[[u8; 32]; 4]; BLOCKS] {
    let terms =
        points.each_ref().map(|Point { x, y, z, .. }| (z.plus(y).times(&z.minus(y)), x.times(y)));
    let roots = inverse_roots(&terms.each_ref().map(|(u1, u2)| u1.times(&u2.squared())));
    std::array::from_fn(|i| {
        let (Point { x, y, z, t }, (u1, u2), (root, _)) = (&points[i], &terms[i], &roots[i]);
        let (first, second) = (root.times(u1), root.times(u2));
        let z_inverse = first.times(&second).times(t);
        let rotate = t.times(&z_inverse).is_negative();
        let (x, y) =
            (x.or_where(rotate, &y.times(&SQRT_M1)), y.or_where(rotate, &x.times(&SQRT_M1)));
        let denominator = second.or_where(rotate, &first.times(&INVSQRT_A_MINUS_D));
        let y = y.negated_where(x.times(&z_inverse).is_negative());
        denominator.times(&z.minus(&y)).absolute().to_bytes()
    })
}

/// The four lanes as dalek's points, whose coordinates can be reached only through an encoding.
#[target_feature(enable = "avx2")]
pub fn to_dalek(point: &Point) -> [RistrettoPoint; 4] {
    encode(&[*point; BLOCKS])[0]
        .map(|bytes| codec::point("a sum", &bytes).expect("sums stay in the group"))
}
