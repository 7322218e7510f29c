//! Four ways to sign an id without seeing it, behind one interface.

pub mod bls;
pub mod rsa;
mod voprf;

use std::str::FromStr;

use blindtab_group::codec::Reader;
use blindtab_token::SecretKey;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::hash::Seed;
use crate::{Id, Key, TollError};

const MISMATCH: TollError = TollError::Key("the secret key does not belong to the public key");
const HOST_SIGNS: TollError = TollError::Key("the host makes and holds RSA private keys");

/// The blind signature that tokens carry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Suite {
    /// RFC 9497, mode 1, ristretto255-SHA512. Only the secret key can verify.
    Voprf,
    /// Blind BLS signatures in G1 of BLS12-381.
    Bls,
    /// RFC 9474, RSABSSA-SHA384-PSS-Randomized, with 2,048 bits.
    Rsa2048,
    /// The same with 3,072 bits.
    Rsa3072,
}

impl Suite {
    /// Every suite.
    pub const ALL: [Self; 4] = [Self::Voprf, Self::Bls, Self::Rsa2048, Self::Rsa3072];

    /// The name in settings and in the key's id.
    pub fn name(self) -> &'static str {
        match self {
            Self::Voprf => "voprf",
            Self::Bls => "bls",
            Self::Rsa2048 => "rsa2048",
            Self::Rsa3072 => "rsa3072",
        }
    }

    /// The length of what a token carries from its issuer.
    pub fn proof_length(self) -> usize {
        match self {
            Self::Voprf | Self::Bls => self.element_length(),
            Self::Rsa2048 | Self::Rsa3072 => rsa::PREFIX + self.element_length(),
        }
    }

    /// Draws a `voprf` or `bls` key: the secret, then the public key.
    pub fn generate(
        self,
        rng: &mut impl CryptoRng,
    ) -> Result<(Zeroizing<Vec<u8>>, Vec<u8>), TollError> {
        match self {
            Self::Voprf => {
                let key = SecretKey::generate(rng);
                Ok((key.as_bytes().to_vec().into(), key.public_key().as_bytes().to_vec()))
            }
            Self::Bls => Ok(bls::generate(rng)),
            Self::Rsa2048 | Self::Rsa3072 => Err(HOST_SIGNS),
        }
    }

    /// Refuses a public key that is not a proper element of the suite's group.
    pub fn check_public_key(self, bytes: &[u8]) -> Result<(), TollError> {
        match self {
            Self::Voprf => voprf::public_key(bytes).map(drop),
            Self::Bls => bls::public_key(bytes).map(drop),
            Self::Rsa2048 | Self::Rsa3072 => rsa::PublicKey::from_modulus(bytes).map(drop),
        }
    }

    pub(crate) fn element_length(self) -> usize {
        match self {
            Self::Voprf => 32,
            Self::Bls => 48,
            Self::Rsa2048 => 256,
            Self::Rsa3072 => 384,
        }
    }

    pub(crate) fn public_key_length(self) -> usize {
        if self == Self::Bls { 96 } else { self.element_length() }
    }

    pub(crate) fn reply_length(self, count: usize) -> usize {
        match self {
            Self::Voprf => blindtab_token::Evaluation::length(count),
            _ => count * self.element_length(),
        }
    }

    pub(crate) fn check_proof_length(self, proof: &[u8]) -> Result<(), TollError> {
        Ok(Reader::exact("token proof", proof, self.proof_length()).map(drop)?)
    }
}

impl FromStr for Suite {
    type Err = TollError;

    fn from_str(name: &str) -> Result<Self, TollError> {
        (Self::ALL.into_iter().find(|suite| suite.name() == name))
            .ok_or(TollError::Key("the suite must be voprf, bls, rsa2048 or rsa3072"))
    }
}

/// An id, and the seed of every random choice that hides it.
pub(crate) struct Hidden {
    pub id: Id,
    pub blinding: Seed,
}

/// The blinded elements, end to end.
pub(crate) fn blind(key: &Key, tokens: &[Hidden]) -> Result<Vec<u8>, TollError> {
    match key.terms().suite {
        Suite::Voprf => voprf::blind(tokens),
        Suite::Bls => Ok(bls::blind(tokens)),
        Suite::Rsa2048 | Suite::Rsa3072 => rsa::blind(&key.terms().public_key, tokens),
    }
}

pub(crate) fn sign(
    key: &Key,
    secret: &[u8],
    blinded: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<Vec<u8>, TollError> {
    let public_key = &key.terms().public_key;
    match key.terms().suite {
        Suite::Voprf => voprf::sign(&voprf::secret_key(public_key, secret)?, blinded, rng),
        Suite::Bls => bls::sign(public_key, secret, blinded),
        Suite::Rsa2048 | Suite::Rsa3072 => Err(HOST_SIGNS),
    }
}

/// Each token's proof. `reply` has [`Suite::reply_length`] bytes.
pub(crate) fn finalize(
    key: &Key,
    tokens: &[Hidden],
    reply: &[u8],
) -> Result<Vec<Vec<u8>>, TollError> {
    let public_key = &key.terms().public_key;
    match key.terms().suite {
        Suite::Voprf => voprf::finalize(public_key, tokens, reply),
        Suite::Bls => bls::finalize(public_key, tokens, reply),
        Suite::Rsa2048 | Suite::Rsa3072 => rsa::finalize(public_key, tokens, reply),
    }
}

/// A key that is ready to check proofs.
pub struct Verifier<'a> {
    key: &'a Key,
    inner: Inner,
}

enum Inner {
    Voprf(SecretKey),
    Bls(bls::PublicKey),
    Rsa(rsa::PublicKey),
}

impl<'a> Verifier<'a> {
    /// Only `voprf` reads `secret`. The wrong one is an error, lest every honest car be refused.
    pub fn new(key: &'a Key, secret: Option<&[u8]>) -> Result<Self, TollError> {
        let public_key = &key.terms().public_key;
        let inner = match key.terms().suite {
            Suite::Voprf => {
                let missing = TollError::Key("only the secret key can check voprf tokens");
                Inner::Voprf(voprf::secret_key(public_key, secret.ok_or(missing)?)?)
            }
            Suite::Bls => Inner::Bls(bls::PublicKey::from_bytes(public_key)?),
            Suite::Rsa2048 | Suite::Rsa3072 => {
                Inner::Rsa(rsa::PublicKey::from_modulus(public_key)?)
            }
        };
        Ok(Self { key, inner })
    }

    /// The key.
    pub fn key(&self) -> &'a Key {
        self.key
    }

    /// For each (id, proof), whether this key issued it.
    pub fn verify(&self, tokens: &[(&Id, &[u8])]) -> Result<Vec<bool>, TollError> {
        Ok(match &self.inner {
            Inner::Voprf(key) => voprf::verify(key, tokens)?,
            Inner::Bls(key) => key.verify(tokens),
            Inner::Rsa(key) => {
                tokens.iter().map(|(id, proof)| rsa::verify(key, id, proof)).collect()
            }
        })
    }
}
