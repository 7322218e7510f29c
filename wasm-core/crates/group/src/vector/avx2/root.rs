//! The inverse square root, which is nearly all the cost of decoding or encoding a point.

use std::arch::x86_64::_mm256_or_si256 as or;

use super::constants::{ONE, SQRT_M1};
use super::field::{Field, Mask};

/// ±1/√w for each w, and the lanes in which w is a nonzero square. Zero gives zero.
#[target_feature(enable = "avx2,bmi2")]
pub fn inverse_roots<const N: usize>(w: &[Field; N]) -> [(Field, Mask); N] {
    // base^(2^shift)·factor
    let step = |mut base: [Field; N], shift: usize, factor: &[Field; N]| {
        square_repeatedly(&mut base, shift);
        for (element, factor) in base.iter_mut().zip(factor) {
            *element = element.times(factor);
        }
        base
    };
    // ones_k = w^(2^k − 1), on the way to r = w^((p − 5)/8) = w^(2^252 − 3).
    let ones_2 = step(*w, 1, w);
    let ones_5 = step(step(ones_2, 2, &ones_2), 1, w);
    let ones_10 = step(ones_5, 5, &ones_5);
    let ones_20 = step(ones_10, 10, &ones_10);
    let ones_50 = step(step(ones_20, 20, &ones_20), 10, &ones_10);
    let ones_100 = step(ones_50, 50, &ones_50);
    let ones_250 = step(step(ones_100, 100, &ones_100), 50, &ones_50);
    let r = step(ones_250, 2, w);
    std::array::from_fn(|i| {
        // w·r² = w^((p − 1)/4) is ±1 for a square and ±√−1 otherwise.
        let check = w[i].times(&r[i].squared());
        let (is_one, is_minus_one) = (check.minus(&ONE).is_zero(), check.plus(&ONE).is_zero());
        (r[i].or_where(is_minus_one, &r[i].times(&SQRT_M1)), or(is_one, is_minus_one))
    })
}

/// A squaring must wait for the carries of the one before, so several take turns. Two vectors fill
/// the vector units, so a third goes lane by lane through the scalar multiplier, which is idle.
#[target_feature(enable = "avx2,bmi2")]
fn square_repeatedly(elements: &mut [Field], count: usize) {
    if let [first, second, third] = elements
        && count >= 10
    {
        let mut words = third.to_words();
        for _ in 0..count {
            let [a, b, c, d] = &mut words;
            first.square();
            square_words(a);
            square_words(b);
            second.square();
            square_words(c);
            square_words(d);
        }
        *third = Field::from_words(&words);
        return;
    }
    for _ in 0..count {
        elements.iter_mut().for_each(|element| element.square());
    }
}

/// Squares five limbs of 51 bits. Limbs below 1.02·2^51 come out below 2^51 + 2^13.
#[inline(never)]
#[target_feature(enable = "avx2,bmi2")]
pub fn square_words(words: &mut [u64; 5]) {
    const MASK: u64 = (1 << 51) - 1;
    let m = |x: u64, y: u64| u128::from(x) * u128::from(y);
    let [a, b, c, d, e] = *words;
    let (a2, b2, c2, d19, e19) = (2 * a, 2 * b, 2 * c, 19 * d, 19 * e);
    let columns = [
        m(a, a) + m(b2, e19) + m(c2, d19),
        m(a2, b) + m(c2, e19) + m(d, d19),
        m(a2, c) + m(b, b) + m(2 * d, e19),
        m(a2, d) + m(b2, c) + m(e, e19),
        m(a2, e) + m(b2, d) + m(c, c),
    ];
    let mut carry = 0;
    for (word, column) in words.iter_mut().zip(columns) {
        let column = column + u128::from(carry);
        (*word, carry) = (column as u64 & MASK, (column >> 51) as u64);
    }
    let low = words[0] + 19 * carry;
    (words[0], words[1]) = (low & MASK, words[1] + (low >> 51));
}
