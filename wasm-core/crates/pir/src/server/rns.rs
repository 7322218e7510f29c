//! Polynomials modulo `q` and `Q`, held as residues in NTT form: rotations, digits and rounding.

use std::array::from_fn;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::ring::{N, NARROW, Prime, Q0, Q1, SPECIAL, WIDE, exponent_at, index_of};
use crate::wire::{Gadget, pack};
use crate::xof::{Role, public_poly};

/// A polynomial modulo one prime.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Poly(pub [u32; N]);

/// A polynomial modulo `q`.
pub type Narrow = [Poly; NARROW.len()];
/// A polynomial modulo `Q`.
pub type Wide = [Poly; WIDE.len()];

pub const ZERO: Poly = Poly([0; N]);

impl Deref for Poly {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl DerefMut for Poly {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.0
    }
}

/// A public `a`, modulo the first `L` primes.
pub fn public<const L: usize>(role: Role, i: usize) -> [Poly; L] {
    from_fn(|k| {
        let mut a = ZERO;
        public_poly(role, i, WIDE[k], &mut a);
        a
    })
}

/// `sum += Σ a_j·b_j`.
pub fn add_products<const L: usize>(sum: &mut [Poly; L], a: &[[Poly; L]], b: &[[Poly; L]]) {
    for (k, sum) in sum.iter_mut().enumerate() {
        for (a, b) in a.iter().zip(b) {
            WIDE[k].mul_add(sum, &a[k], &b[k]);
        }
    }
}

#[inline(always)]
pub fn scale(prime: Prime, poly: &mut Poly, by: u32) {
    let factor = prime.factor(by);
    poly.iter_mut().for_each(|x| *x = prime.mul(*x, factor));
}

/// `X → X^g`, which in NTT form only permutes the entries, and in the same way for every prime.
pub struct Rotation {
    /// Entry `i` of the result is entry `sources[i]` of the argument.
    pub sources: [u16; N],
}

impl Rotation {
    pub fn new(g: usize) -> Self {
        Self { sources: from_fn(|i| index_of(exponent_at(i) * g) as u16) }
    }

    #[inline(always)]
    pub fn of(&self, poly: &Poly) -> Poly {
        Poly(from_fn(|i| poly.0[usize::from(self.sources[i]) % N]))
    }
}

/// The centred integer with these residues modulo the first `L` primes, by Garner's method.
fn centred<const L: usize>(residues: [u32; L]) -> i128 {
    const OVER_Q0: u32 = Q1.reciprocal(Q0.value);
    const OVER_Q: u32 = SPECIAL.reciprocal(SPECIAL.product(Q0.value, Q1.value));
    let high = Q1.product(Q1.sub(residues[1], residues[0] % Q1.value), OVER_Q0);
    let low = u64::from(residues[0]) + u64::from(high) * u64::from(Q0.value);
    let (mut x, mut modulus) = (i128::from(low), i128::from(Q));
    if let Some(&last) = residues.get(2) {
        let gap = SPECIAL.sub(last, (low % u64::from(SPECIAL.value)) as u32);
        x += modulus * i128::from(SPECIAL.product(gap, OVER_Q));
        modulus *= i128::from(SPECIAL.value);
    }
    if x > modulus / 2 { x - modulus } else { x }
}

/// Writes the signed digits of `round(x / 2^dropped)`. The top digit takes what is left.
pub fn decompose<const L: usize>(mut x: [Poly; L], gadget: &Gadget, digits: &mut [[Poly; L]]) {
    x.iter_mut().zip(WIDE).for_each(|(poly, prime)| prime.inverse(poly));
    let round = |x: i128, bits: u32| (x + (1 << (bits - 1))) >> bits;
    let top = digits.len() - 1;
    for i in 0..N {
        let mut rest = round(centred::<L>(from_fn(|k| x[k][i])), gadget.dropped);
        for (j, digit) in digits.iter_mut().enumerate() {
            let higher = if j == top { 0 } else { round(rest, gadget.width) };
            let value = (rest - (higher << gadget.width)) as i32;
            digit.iter_mut().zip(WIDE).for_each(|(poly, prime)| poly[i] = prime.lift(value));
            rest = higher;
        }
    }
    for digit in digits {
        digit.iter_mut().zip(WIDE).for_each(|(poly, prime)| prime.forward(poly));
    }
}

/// Writes `P · round(x / P) = x - (x mod P centred)`. Callers fold `1 / P` into another product.
#[inline(always)]
pub fn round_to_special(x: &Wide, out: &mut Narrow) {
    let mut rest = x[NARROW.len()];
    SPECIAL.inverse(&mut rest);
    for ((prime, x), out) in NARROW.into_iter().zip(x).zip(out) {
        for (out, &rest) in out.iter_mut().zip(rest.iter()) {
            *out = prime.lift(SPECIAL.centre(rest));
        }
        prime.forward(out);
        for (out, &x) in out.iter_mut().zip(x.iter()) {
            *out = prime.sub(x, *out);
        }
    }
}

const Q: u64 = Q0.value as u64 * Q1.value as u64;

/// `1 / odd` modulo 2^64. Each of Newton's steps doubles the bits that are right.
pub const fn reciprocal_of_odd(odd: u64) -> u64 {
    let mut x = odd;
    while x.wrapping_mul(odd) != 1 {
        x = x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(odd)));
    }
    x
}

/// What [`switch_modulus`] needs residue `k` of its argument to be multiplied by.
pub const fn switching_scale(k: usize, bits: usize) -> u32 {
    let (prime, other) = (NARROW[k], NARROW[1 - k]);
    prime.product(
        prime.power(2, bits as u32),
        prime.reciprocal(prime.product(N as u32, other.value)),
    )
}

/// Packs `round(2^BITS · z / q) mod 2^BITS`, given `z` times [`switching_scale`].
///
/// The scale makes `x = u₀·q₁ + u₁·q₀` equal to `2^BITS · z` modulo `q`. If `r = x - k·q` is the
/// centred remainder, the result is `(2^BITS · z - r) / q`, which modulo `2^BITS` is `k - x / q`.
#[inline(always)]
pub fn switch_modulus<const BITS: usize>(scaled: &mut Narrow, out: &mut [u8]) {
    const OVER_Q: u64 = reciprocal_of_odd(Q);
    scaled.iter_mut().zip(NARROW).for_each(|(poly, prime)| prime.inverse_times_n(poly));
    let mut rounded = [0; N];
    for ((rounded, &u0), &u1) in rounded.iter_mut().zip(scaled[0].iter()).zip(scaled[1].iter()) {
        let x = u64::from(u0) * u64::from(Q1.value) + u64::from(u1) * u64::from(Q0.value);
        let k = ((Q / 2).wrapping_sub(x) >> 63) + ((Q + Q / 2).wrapping_sub(x) >> 63);
        *rounded = k.wrapping_sub(x.wrapping_mul(OVER_Q)) % (1 << BITS);
    }
    pack::<BITS>(&rounded, out);
}
