//! The two operations that every search is made of.

use std::sync::LazyLock;

use curve25519_dalek::RistrettoPoint;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::traits::Identity;

/// Entry 256·i + b is b·256^i·G.
static MULTIPLES: LazyLock<Vec<RistrettoPoint>> = LazyLock::new(|| {
    let (mut multiples, mut unit) = (Vec::with_capacity(8 * 256), G);
    for _ in 0..8 {
        let mut multiple = RistrettoPoint::identity();
        for _ in 0..256 {
            multiples.push(multiple);
            multiple += unit;
        }
        unit = multiple;
    }
    multiples
});

/// `value`·G for a public value, in one addition for each byte that is not zero.
pub fn vartime_mul_base(value: i64) -> RistrettoPoint {
    let bytes = value.unsigned_abs().to_le_bytes();
    let point = (bytes.into_iter().zip(MULTIPLES.chunks(256)))
        .filter(|&(byte, _)| byte != 0)
        .map(|(byte, multiples)| multiples[usize::from(byte)])
        .reduce(|sum, term| sum + term)
        .unwrap_or_default();
    if value < 0 { -point } else { point }
}

/// Bytes 8 to 15 of the encoding of each point's double. Doubles need no square root, so the
/// whole slice shares one inversion. The first bytes would not do: bit 0 is always clear.
pub fn fingerprints(points: &[RistrettoPoint]) -> impl Iterator<Item = u64> + use<> {
    (RistrettoPoint::double_and_compress_batch(points).into_iter())
        .map(|encoding| u64::from_le_bytes(encoding.0.as_chunks().0[1]))
}
