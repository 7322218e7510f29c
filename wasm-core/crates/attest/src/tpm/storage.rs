//! What a TPM keeps while it is off. Whoever reads it can clone the TPM.

use zeroize::Zeroizing;

use crate::coins::Coins;
use crate::crs::A_E;
use crate::ring::{Poly, product};
use crate::signature::{LONG_KEY_BYTES, LongKey, LongSigner};
use crate::wire::{self, ReadFields, TERNARY_BITS, WriteFields, packed_bytes};
use crate::xof::Xof;
use crate::{AttestError, Basename, Digest, Pseudonym, Result};

const BYTES: usize = 1 + 32 + packed_bytes(TERNARY_BITS) + 32 + 1 + 32 + LONG_KEY_BYTES + 4;

/// Where a TPM is in its life.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    New = 0,
    Joined = 1,
    /// It found its own pseudonym on a list.
    Stopped = 2,
}

/// The TPM's lasting state.
pub struct Storage {
    /// `k`, from which all noise is derived.
    seed: Zeroizing<Digest>,
    /// `e`.
    pub key: Poly,
    pub endorsement: LongSigner,
    pub stage: Stage,
    /// The issuer's id and list key, and the last list's serial. All are zero before a Join.
    pub issuer: Digest,
    pub list_key: LongKey,
    pub serial: u32,
}

impl Storage {
    pub fn generate(coins: &mut Coins) -> Self {
        Self {
            seed: coins.seed(),
            key: coins.ternary(),
            endorsement: LongSigner(coins.seed()),
            stage: Stage::New,
            issuer: [0; 32],
            list_key: [0; LONG_KEY_BYTES],
            serial: 0,
        }
    }

    /// `e₀`.
    pub fn key_noise(&self) -> Poly {
        Xof::new("e0").bytes(&*self.seed).noise()
    }

    /// `e'`. It is fixed for each basename: fresh noise would average away and leave the key.
    pub fn pseudonym_noise(&self, basename: &Basename) -> Poly {
        Xof::new("noise").bytes(&*self.seed).bytes(basename.as_bytes()).noise()
    }

    /// `nym = P·e + e'`.
    pub fn pseudonym(&self, basename: &Basename) -> Pseudonym {
        let exact = product(&basename.base().spectrum(), &self.key.narrow_spectrum());
        Pseudonym(exact + &self.pseudonym_noise(basename))
    }

    /// `u_T = a_e·e + e₀`.
    pub fn public_key(&self) -> Poly {
        product(&A_E, &self.key.narrow_spectrum()) + &self.key_noise()
    }

    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(wire::begin(BYTES));
        bytes.extend(self.seed.iter());
        bytes.packed(&self.key, TERNARY_BITS);
        bytes.extend(self.endorsement.0.iter());
        bytes.push(self.stage as u8);
        bytes.extend(self.issuer);
        bytes.extend(self.list_key);
        bytes.extend(self.serial.to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let what = "the TPM's storage";
        let mut reader = wire::open(what, bytes, BYTES)?;
        Ok(Self {
            seed: Zeroizing::new(*reader.array()?),
            key: reader.ternary(what)?,
            endorsement: LongSigner(Zeroizing::new(*reader.array()?)),
            stage: match *reader.array()? {
                [0] => Stage::New,
                [1] => Stage::Joined,
                [2] => Stage::Stopped,
                _ => return Err(AttestError::Encoding(what)),
            },
            issuer: *reader.array()?,
            list_key: *reader.array()?,
            serial: reader.u32()?,
        })
    }
}
