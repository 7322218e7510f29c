//! Gaussians: on the reals, on the integers, and on the gadget's lattice. Widths are standard
//! deviations. All of it is variable-time.

use std::array::from_fn;
use std::f64::consts::TAU;

use rand_core::Rng;
use zeroize::Zeroizing;

use super::fft::Reals;
use crate::coins::Coins;
use crate::params::{D, DIGITS, GADGET_BITS, GADGET_WIDTH, Q};
use crate::ring::{Poly, zq};

/// The top 53 bits of a word, as a number in `(0, 1]`.
fn fraction(word: u64) -> f64 {
    ((word >> 11) + 1) as f64 / (1u64 << 53) as f64
}

/// `D` normal coefficients, by the Box-Muller transform.
pub fn normals_vartime(width: f64, coins: &mut Coins) -> Reals {
    let mut values = Zeroizing::new(vec![0.0; D]);
    for pair in values.as_chunks_mut().0 {
        let radius = width * libm::sqrt(-2.0 * libm::log(fraction(coins.0.next_u64())));
        let (sin, cos) = libm::sincos(TAU * fraction(coins.0.next_u64()));
        *pair = [radius * cos, radius * sin];
    }
    values
}

/// The discrete Gaussian, by rejection from the 128 integers around `centre`. No width here is over
/// 4.6, so that is at least 13 deviations on each side.
pub fn integer_vartime(centre: f64, width: f64, coins: &mut Coins) -> i64 {
    let first = libm::floor(centre) as i64 - 63;
    let scale = -0.5 / (width * width);
    loop {
        let word = coins.0.next_u64();
        let x = first + (word % 128) as i64;
        let exponent = scale * (x as f64 - centre) * (x as f64 - centre);
        // e^-37 is below every fraction, so most candidates need no exponential.
        if exponent > -37.0 && fraction(word) <= libm::exp(exponent) {
            return x;
        }
    }
}

fn digits(x: u64) -> [i64; DIGITS] {
    from_fn(|j| (x >> (GADGET_BITS * j)) as i64 & ((1 << GADGET_BITS) - 1))
}

fn inner(x: &[f64; DIGITS], y: &[f64; DIGITS]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

/// A basis vector of the lattice `G(v) = 0`, with its Gram-Schmidt vector and that one's norm.
struct Row {
    vector: [i64; DIGITS],
    orthogonal: [f64; DIGITS],
    norm: f64,
}

impl Row {
    fn coordinate(&self, v: &[f64; DIGITS]) -> f64 {
        inner(v, &self.orthogonal) / (self.norm * self.norm)
    }
}

fn basis() -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for j in 0..DIGITS {
        let mut vector = digits(Q);
        if j + 1 < DIGITS {
            vector = [0; DIGITS];
            (vector[j], vector[j + 1]) = (1 << GADGET_BITS, -1);
        }
        let orthogonal = rows.iter().fold(vector.map(|x| x as f64), |rest, row| {
            let coordinate = row.coordinate(&rest);
            from_fn(|k| rest[k] - coordinate * row.orthogonal[k])
        });
        rows.push(Row { vector, orthogonal, norm: libm::sqrt(inner(&orthogonal, &orthogonal)) });
    }
    rows
}

/// Gaussian digits `z` with `Σ 2^(13j)·zⱼ = target`: Klein's sampler, on each coefficient.
pub fn gadget_preimage_vartime(target: &Poly, coins: &mut Coins) -> [Poly; DIGITS] {
    let basis = basis();
    let mut z: [Poly; DIGITS] = from_fn(|_| Poly::zero());
    for (k, &coefficient) in target.0.iter().enumerate() {
        let v = basis.iter().rev().fold(digits(coefficient), |v, row| {
            let centre = row.coordinate(&v.map(|x| x as f64));
            let step = integer_vartime(centre, GADGET_WIDTH / row.norm, coins);
            from_fn(|j| v[j] - step * row.vector[j])
        });
        z.iter_mut().zip(v).for_each(|(z, digit)| z.0[k] = zq::from_signed(digit));
    }
    z
}
