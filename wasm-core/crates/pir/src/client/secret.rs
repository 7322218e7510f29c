//! The secret of one request, and the errors that hide it.

use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::{Private, private_poly};
use crate::PirError;
use crate::ring::{N, Prime};
use crate::wire::{VERSION, versioned};

/// An error is the difference of two sums of this many coins. Its variance is half of it.
const ETA: u32 = 21;

/// The ternary `s` of one request. Two requests under one `s` would reveal both sets of choices, so
/// only [`request`](crate::request) draws one, and no public function encrypts under a given one.
pub struct Secret(pub(crate) Private<i32>);

/// Turns 64 random bits into each coefficient.
fn sample(rng: &mut impl CryptoRng, shape: impl Fn(u64) -> i32) -> Private<i32> {
    let mut random = Zeroizing::new(vec![[0; 8]; N]);
    rng.fill_bytes(random.as_flattened_mut());
    Zeroizing::new(random.iter().map(|&word| shape(u64::from_le_bytes(word))).collect())
}

/// Draws a centred binomial error.
pub fn error(rng: &mut impl CryptoRng) -> Private<i32> {
    let heads = |coins: u64| (coins % (1 << ETA)).count_ones() as i32;
    sample(rng, |word| heads(word) - heads(word >> ETA))
}

impl Secret {
    pub(crate) fn generate(rng: &mut impl CryptoRng) -> Self {
        // Scaling instead of rejecting takes constant time. The bias is below 2^-62.
        Self(sample(rng, |word| (((word >> 2) * 3) >> 62) as i32 - 1))
    }

    /// A version byte, then `s + 1` in two bits a coefficient: what to keep until the answer comes.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let packed = self.0.chunks(4).map(|four| {
            four.iter().rev().fold(0, |byte, coefficient| byte << 2 | (coefficient + 1) as u8)
        });
        Zeroizing::new([VERSION].into_iter().chain(packed).collect())
    }

    /// The inverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PirError> {
        let packed = versioned("secret", bytes, 1 + N / 4)?;
        let mut s = private_poly();
        for (i, coefficient) in s.iter_mut().enumerate() {
            *coefficient = i32::from(packed[i / 4] >> (i % 4 * 2) & 3) - 1;
        }
        let ternary = s.iter().fold(true, |all, &coefficient| all & (coefficient <= 1));
        if ternary { Ok(Self(s)) } else { Err(PirError::Encoding("secret")) }
    }

    /// `s` in NTT form.
    pub(crate) fn transformed(&self, prime: Prime) -> Private<u32> {
        let mut s = private_poly();
        prime.forward_signed(&self.0, &mut s);
        s
    }

    /// The coefficients of `s(X^exponent)`.
    pub(crate) fn rotated(&self, exponent: usize) -> Private<i32> {
        let mut rotated = private_poly();
        for (i, &coefficient) in self.0.iter().enumerate() {
            let power = i * exponent % (2 * N);
            rotated[power % N] = if power < N { coefficient } else { -coefficient };
        }
        rotated
    }
}
