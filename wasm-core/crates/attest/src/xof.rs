//! The one hash: SHAKE256 over a label and fields, each after its `u32` length.

use std::array::from_fn;

use shake::{ExtendableOutput, Shake256, Update, XofReader};
use zeroize::Zeroizing;

use crate::Digest;
use crate::params::{D, NOISE, Q, ROUNDS, WEIGHT};
use crate::ring::{Monomial, Poly};

/// A hash that is still taking fields.
#[derive(Clone)]
pub struct Xof(Shake256);

impl Xof {
    pub fn new(label: &str) -> Self {
        Self(Shake256::default()).bytes(format!("blindtab/attest/1/{label}").as_bytes())
    }

    pub fn bytes(mut self, field: &[u8]) -> Self {
        self.0.update(&(field.len() as u32).to_le_bytes());
        self.0.update(field);
        self
    }

    pub fn words(self, words: impl Iterator<Item = u64>) -> Self {
        self.bytes(words.map(u64::to_le_bytes).collect::<Vec<_>>().as_flattened())
    }

    pub fn poly(self, poly: &Poly) -> Self {
        self.words(poly.0.iter().copied())
    }

    pub fn digest(self) -> Digest {
        let mut digest = [0; 32];
        self.0.finalize_xof().read(&mut digest);
        digest
    }

    /// The output in pieces of `N` bytes.
    fn stream<const N: usize>(self) -> impl Iterator<Item = [u8; N]> {
        let mut reader = self.0.finalize_xof();
        let blocks = std::iter::repeat_with(move || {
            let mut block = [[0; N]; 68];
            reader.read(block.as_flattened_mut());
            block
        });
        blocks.flatten()
    }

    /// A public polynomial, uniform modulo `q`.
    pub fn uniform(self) -> Poly {
        self.stream().map(u64::from_le_bytes).filter(|&word| word < Q).take(D).collect()
    }

    /// A secret polynomial, uniform in `[-8, 8)`.
    pub fn noise(self) -> Poly {
        let mut bytes = Zeroizing::new([0; D / 2]);
        self.0.finalize_xof().read(&mut *bytes);
        let nibbles = bytes.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        Poly::from_signed(nibbles.map(|nibble| i64::from(nibble) - NOISE))
    }
}

fn monomials(hash: &Digest) -> impl Iterator<Item = Monomial> {
    let words = Xof::new("chal").bytes(hash).stream().map(u16::from_le_bytes);
    words.map(|word| Monomial(usize::from(word) % (2 * D)))
}

/// The TPM's challenges: one monomial for each round.
pub fn round_challenges(hash: &Digest) -> [Monomial; ROUNDS] {
    let mut source = monomials(hash);
    from_fn(|_| source.next().expect("the stream never ends"))
}

/// The host's challenge: a sum of monomials at distinct places.
pub fn sparse_challenge(hash: &Digest) -> [Monomial; WEIGHT] {
    let mut taken = [false; D];
    let mut fresh = monomials(hash).filter(|w| !std::mem::replace(&mut taken[w.0 % D], true));
    from_fn(|_| fresh.next().expect("the stream never ends"))
}
