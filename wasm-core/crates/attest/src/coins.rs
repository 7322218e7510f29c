//! Secret randomness. A proof needs megabytes of it, so the caller's generator seeds ChaCha20.

use chacha20::ChaCha20Rng;
use rand_core::{CryptoRng, Rng, SeedableRng};
use zeroize::Zeroizing;

use crate::Digest;
use crate::params::{D, Mask, Q};
use crate::ring::{Poly, Tag};
use crate::wire::{packed_bytes, unpack};

/// A generator of the distributions that the scheme needs.
pub struct Coins(pub ChaCha20Rng);

impl Coins {
    pub fn new(rng: &mut impl CryptoRng) -> Self {
        Self(ChaCha20Rng::from_rng(rng))
    }

    pub fn from_seed(seed: &Digest) -> Self {
        Self(ChaCha20Rng::from_seed(*seed))
    }

    pub fn seed(&mut self) -> Zeroizing<Digest> {
        let mut seed = Zeroizing::new([0; 32]);
        self.0.fill_bytes(&mut *seed);
        seed
    }

    /// Uniform in `{-1, 0, 1}`: the base-3 digits of words below `3^20`. Only discarded words
    /// affect the time.
    pub fn ternary(&mut self) -> Poly {
        let words =
            std::iter::repeat_with(|| self.0.next_u32()).filter(|&word| word < 3u32.pow(20));
        let digits = words.flat_map(|mut word| {
            std::array::from_fn::<_, 20, _>(|_| {
                let digit = word % 3;
                word /= 3;
                i64::from(digit) - 1
            })
        });
        Poly::from_signed(digits.take(D))
    }

    /// Uniform in the mask's range.
    pub fn mask(&mut self, mask: Mask) -> Poly {
        let mut bytes = Zeroizing::new(vec![0; packed_bytes(mask.bits)].into_boxed_slice());
        self.0.fill_bytes(&mut bytes);
        unpack(&bytes, mask.bits)
    }

    /// A uniform nonzero tag.
    pub fn tag(&mut self) -> Tag {
        loop {
            let tag = Tag([self.0.next_u64(), self.0.next_u64()]);
            if tag.0.iter().all(|&word| word < Q) && tag.0 != [0, 0] {
                return tag;
            }
        }
    }
}

// `fn-dsa` takes the traits of an earlier `rand_core`.
impl fn_dsa::CryptoRng for Coins {}

impl fn_dsa::RngCore for Coins {
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), fn_dsa::RngError> {
        self.0.fill_bytes(bytes);
        Ok(())
    }
}
