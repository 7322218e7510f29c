//! Integers modulo `q = 2^64 - 189`, held in `[0, q)`. Nothing here branches on a value.

use crate::params::Q;

/// `2^64 mod q`.
const WRAP: u64 = Q.wrapping_neg();

fn mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

#[inline]
pub fn sub(x: u64, y: u64) -> u64 {
    let (difference, borrow) = x.overflowing_sub(y);
    difference.wrapping_sub(WRAP & mask(borrow))
}

#[inline]
pub fn add(x: u64, y: u64) -> u64 {
    sub(x, Q - y)
}

#[inline]
pub fn from_signed(x: i64) -> u64 {
    (x as u64).wrapping_sub(WRAP & mask(x < 0))
}

/// The representative in `(-q/2, q/2)`.
#[inline]
pub fn centre(x: u64) -> i64 {
    x.wrapping_add(WRAP & mask(x > Q / 2)) as i64
}

/// Reduces a number below `2^118` in absolute value.
#[inline]
pub fn reduce(x: i128) -> u64 {
    let (high, low) = ((x >> 64) as i64, x as u64);
    add(sub(low, Q), from_signed(high * WRAP as i64))
}

#[inline]
pub fn mul(x: u64, y: u64) -> u64 {
    let product = u128::from(x) * u128::from(y);
    reduce(((product >> 64) * u128::from(WRAP) + u128::from(product as u64)) as i128)
}

/// `x^(q-2)`: the inverse, or zero for zero.
pub fn invert(x: u64) -> u64 {
    (0..u64::BITS).rev().fold(1, |power, bit| {
        let square = mul(power, power);
        if (Q - 2) >> bit & 1 == 1 { mul(square, x) } else { square }
    })
}
