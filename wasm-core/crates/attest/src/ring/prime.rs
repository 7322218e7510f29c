//! Exact arithmetic modulo a 48-bit prime, on integers held in `f64`.
//!
//! The usual reductions need a 64×64→128-bit product, which neither WASM nor vector units have.
//! Here the quotient is estimated in floating point. Any quotient gives a congruent remainder, so
//! rounding decides only how small the result is. The remainder itself is exact: by fused
//! multiply-add if `FUSED`, else in wrapping 64-bit integers. The two give the same number.
//!
//! Residues are signed and reduced lazily. They must stay within `8p`, which is below `2^51`.

/// Adding this to a float of at most `2^51` leaves the nearest integer in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
pub fn to_integer(x: f64) -> i64 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

#[inline(always)]
pub fn to_float(x: i64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(x)) - ROUNDER
}

#[inline(always)]
fn round(x: f64) -> f64 {
    (x + ROUNDER) - ROUNDER
}

/// A constant `w` in `[-p/2, p/2]`, with `w/p`.
#[derive(Clone, Copy)]
pub struct Factor {
    pub value: f64,
    ratio: f64,
}

/// A prime just below `2^48`.
#[derive(Clone, Copy)]
pub struct Prime {
    pub value: f64,
    reciprocal: f64,
}

impl Prime {
    pub const fn new(value: u64) -> Self {
        Self { value: value as f64, reciprocal: 1.0 / value as f64 }
    }

    /// `x·y - round(quotient)·p`.
    #[inline(always)]
    fn remainder<const FUSED: bool>(self, x: f64, y: f64, quotient: f64) -> f64 {
        if FUSED {
            let high = x * y;
            (-round(quotient)).mul_add(self.value, high) + x.mul_add(y, -high)
        } else {
            let multiple = to_integer(quotient).wrapping_mul(to_integer(self.value));
            to_float(to_integer(x).wrapping_mul(to_integer(y)).wrapping_sub(multiple))
        }
    }

    /// To within `p/2`.
    #[inline(always)]
    pub fn reduce(self, x: f64) -> f64 {
        x - round(x * self.reciprocal) * self.value
    }

    /// `x·w` for `|x| ≤ k·p`. The result is at most `(1/2 + k/32)·p`.
    #[inline(always)]
    pub fn scale<const FUSED: bool>(self, x: f64, w: Factor) -> f64 {
        self.remainder::<FUSED>(x, w.value, x * w.ratio)
    }

    /// `x·y` for reduced `x` and `y`. The result is at most `0.53·p`.
    #[inline(always)]
    pub fn mul<const FUSED: bool>(self, x: f64, y: f64) -> f64 {
        self.remainder::<FUSED>(x, y, x * y * self.reciprocal)
    }

    pub fn factor(self, w: f64) -> Factor {
        let value = self.reduce(w);
        Factor { value, ratio: value / self.value }
    }

    pub fn times(self, x: Factor, y: Factor) -> Factor {
        self.factor(self.scale::<false>(x.value, y))
    }

    /// `1/x`, by Fermat's theorem.
    pub fn inverse(self, x: f64) -> Factor {
        let exponent = self.value as u64 - 2;
        (0..48).rev().fold(self.factor(1.0), |power, bit| {
            let square = self.times(power, power);
            if exponent >> bit & 1 == 1 { self.times(square, self.factor(x)) } else { square }
        })
    }
}
