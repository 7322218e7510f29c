//! The one parameter set. `tests/hardness.rs` recomputes its security from these constants.

/// The degree of the ring `Z_q[X]/(X^d + 1)`.
pub const D: usize = 4096;
/// The modulus. It is prime and 3 mod 8, so every short nonzero element is invertible.
pub const Q: u64 = u64::MAX - 188;

/// The gadget is `(1, 2^13, …, 2^52)`.
pub const GADGET_BITS: usize = 13;
pub const DIGITS: usize = 5;
/// The polynomials in a credential's `s`.
pub const WIDTH: usize = 2 + DIGITS;
/// The polynomials in a commitment's randomness `r`.
pub const OPENING: usize = 5;

/// The bound on the trapdoor's spectral norm.
pub const TRAPDOOR_NORM: f64 = 280.0;
/// `η`, the standard deviation with which real values are rounded.
pub const ROUNDING_WIDTH: f64 = 2.25;
/// `σ_g`, that of a gadget preimage.
pub const GADGET_WIDTH: f64 = 18_433.0;
/// `σ`, that of a credential.
pub const CREDENTIAL_WIDTH: f64 = 5.2e6;
/// Every coefficient of a credential is below this in absolute value.
pub const CREDENTIAL_BOUND: i64 = 1 << 25;

/// The TPM's noise is uniform in `[-NOISE, NOISE)`. Were it ternary, 2^22 basenames would give
/// enough equations to find the key by linearisation.
pub const NOISE: i64 = 8;
/// The TPM's proof has this many rounds, each with a monomial challenge.
pub const ROUNDS: usize = 10;
/// The TPM hashes each commitment without this many low bits.
pub const DROPPED_BITS: u32 = 23;
/// The nonzero coefficients of the host's challenge.
pub const WEIGHT: usize = 13;
/// Pseudonyms `x` and `y` are one device's if `|2(x - y)|` is at most this.
pub const NEAR: u64 = 1 << 36;

/// A uniform mask, and the largest secret term that it hides.
#[derive(Clone, Copy)]
pub struct Mask {
    /// Masks and responses are two's-complement numbers of this many bits.
    pub bits: u32,
    pub hides: i64,
}

impl Mask {
    /// `Γ`: masks are uniform in `[-Γ, Γ)`.
    pub const fn range(self) -> i64 {
        1 << (self.bits - 1)
    }

    /// Responses in `[-bound, bound)` are uniform whatever the secret. No other is ever sent.
    pub const fn bound(self) -> i64 {
        self.range() - self.hides
    }
}

/// Hides `e` and `ρ₁`.
pub const TPM_MASK: Mask = Mask { bits: 18, hides: 1 };
/// Hides `c·s`.
pub const CREDENTIAL_MASK: Mask = Mask { bits: 45, hides: WEIGHT as i64 * CREDENTIAL_BOUND };
/// Hides `c·r`.
pub const OPENING_MASK: Mask = Mask { bits: 21, hides: WEIGHT as i64 };
