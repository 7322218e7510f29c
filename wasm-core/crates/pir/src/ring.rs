//! Arithmetic in `Z[X] / (X^4096 + 1)` modulo one prime at a time.
//!
//! Nothing here branches on a residue, indexes by one or divides one, except the `const` functions,
//! which are for public constants. This is the only module that knows which library does the
//! number-theoretic transform (NTT).

use std::sync::OnceLock;

use tfhe_ntt::prime32::Plan;

/// The ring's degree.
pub const N: usize = 4096;

/// A prime below 2^30 that is 1 modulo `2N`.
#[derive(Clone, Copy)]
pub struct Prime {
    pub value: u32,
    plan: &'static OnceLock<Plan>,
}

static PLANS: [OnceLock<Plan>; 4] = [const { OnceLock::new() }; 4];

/// `p`, the modulus of plaintexts.
pub const PLAIN: Prime = Prime { value: 8_404_993, plan: &PLANS[0] };
pub const Q0: Prime = Prime { value: 1_073_692_673, plan: &PLANS[1] };
pub const Q1: Prime = Prime { value: 1_073_668_097, plan: &PLANS[2] };
/// `P`. Dividing by it shrinks the error of key switching to almost nothing.
pub const SPECIAL: Prime = Prime { value: 1_073_651_713, plan: &PLANS[3] };

/// The factors of `q`.
pub const NARROW: [Prime; 2] = [Q0, Q1];
/// The factors of `Q = q·P`.
pub const WIDE: [Prime; 3] = [Q0, Q1, SPECIAL];

/// A constant with Shoup's quotient `⌊value · 2^32 / prime⌋`.
#[derive(Clone, Copy)]
pub struct Factor {
    value: u32,
    quotient: u32,
}

impl Prime {
    pub const fn product(self, a: u32, b: u32) -> u32 {
        (a as u64 * b as u64 % self.value as u64) as u32
    }

    pub const fn power(self, mut base: u32, mut exponent: u32) -> u32 {
        let mut result = 1;
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = self.product(result, base);
            }
            base = self.product(base, base);
            exponent >>= 1;
        }
        result
    }

    pub const fn reciprocal(self, a: u32) -> u32 {
        self.power(a, self.value - 2)
    }

    pub const fn factor(self, value: u32) -> Factor {
        let value = value % self.value;
        Factor { value, quotient: (((value as u64) << 32) / self.value as u64) as u32 }
    }

    /// The residue of a number in `[-prime, prime)`.
    #[inline(always)]
    pub fn lift(self, x: i32) -> u32 {
        (x + (self.value as i32 & (x >> 31))) as u32
    }

    /// The number nearest to zero that has this residue.
    #[inline(always)]
    pub fn centre(self, x: u32) -> i32 {
        let (x, prime) = (x as i32, self.value as i32);
        x - (prime & ((prime / 2 - x) >> 31))
    }

    #[inline(always)]
    pub fn add(self, a: u32, b: u32) -> u32 {
        self.sub(a + b, self.value)
    }

    #[inline(always)]
    pub fn sub(self, a: u32, b: u32) -> u32 {
        self.lift(a.wrapping_sub(b) as i32)
    }

    /// `x` need not be reduced.
    #[inline(always)]
    pub fn mul(self, x: u32, factor: Factor) -> u32 {
        let quotient = ((u64::from(x) * u64::from(factor.quotient)) >> 32) as u32;
        let below_twice =
            x.wrapping_mul(factor.value).wrapping_sub(quotient.wrapping_mul(self.value));
        self.sub(below_twice, self.value)
    }

    fn plan(self) -> &'static Plan {
        self.plan.get_or_init(|| Plan::try_new(N, self.value).expect("the prime is 1 modulo 2N"))
    }

    /// From coefficients to NTT form: entry `i` becomes the value at `ψ^exponent_at(i)`.
    pub fn forward(self, poly: &mut [u32]) {
        self.plan().fwd(poly);
    }

    /// From NTT form to coefficients.
    pub fn inverse(self, poly: &mut [u32]) {
        self.inverse_times_n(poly);
        self.plan().normalize(poly);
    }

    /// For callers that have already divided by `N` as part of another product.
    pub fn inverse_times_n(self, poly: &mut [u32]) {
        self.plan().inv(poly);
    }

    /// `sum += a·b`, in NTT form.
    pub fn mul_add(self, sum: &mut [u32], a: &[u32], b: &[u32]) {
        self.plan().mul_accumulate(sum, a, b);
    }

    /// Writes the NTT form of a polynomial with coefficients in `[-prime, prime)`.
    pub fn forward_signed(self, coefficients: &[i32], out: &mut [u32]) {
        for (residue, &coefficient) in out.iter_mut().zip(coefficients) {
            *residue = self.lift(coefficient);
        }
        self.forward(out);
    }
}

fn bit_reversed(index: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - N.ilog2())
}

/// Which odd power of the transform's root `ψ` an entry of NTT form belongs to.
pub fn exponent_at(index: usize) -> usize {
    2 * bit_reversed(index) + 1
}

/// The inverse of [`exponent_at`], for any odd exponent.
pub fn index_of(exponent: usize) -> usize {
    bit_reversed(exponent % (2 * N) / 2)
}
