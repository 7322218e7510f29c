//! Basenames. One device has one pseudonym under each, so a basename is the scope of linking.

use crate::ring::Poly;
use crate::xof::Xof;
use crate::{AttestError, Digest, Result};

const JOIN: u8 = 0;
const EPOCH: u8 = 1;
const ONE_OFF: u8 = 2;

const MAX_SERVICE_BYTES: usize = 255;
const MAX_CONTEXT_BYTES: usize = 255;

/// A basename in one of the forms that a TPM attests under.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Basename(Vec<u8>);

impl Basename {
    /// One epoch of one service. A device takes both from its own clock and intent: a verifier that
    /// could choose them could follow it.
    pub fn epoch(service: &str, epoch: u64) -> Result<Self> {
        if !(1..=MAX_SERVICE_BYTES).contains(&service.len()) {
            return Err(AttestError::Basename("a service's name needs 1 to 255 bytes"));
        }
        Ok(Self([&[EPOCH][..], &epoch.to_le_bytes(), service.as_bytes()].concat()))
    }

    /// A basename for one attestation that links to nothing. The device draws `random`.
    pub fn one_off(random: &Digest) -> Self {
        Self([&[ONE_OFF][..], random].concat())
    }

    /// Not a form that [`Basename::from_bytes`] reads: the issuer knows who has which pseudonym here.
    pub(crate) fn join(issuer: &Digest) -> Self {
        Self([&[JOIN][..], issuer].concat())
    }

    /// Reads an epoch's or a one-off basename.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let unknown = AttestError::Basename("the basename is neither an epoch's nor a one-off");
        match bytes {
            [EPOCH, rest @ ..] => {
                let (epoch, service) = rest.split_first_chunk().ok_or(unknown.clone())?;
                Self::epoch(str::from_utf8(service).or(Err(unknown))?, u64::from_le_bytes(*epoch))
            }
            [ONE_OFF, random @ ..] => Ok(Self::one_off(random.try_into().or(Err(unknown))?)),
            _ => Err(unknown),
        }
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// `P`, which a pseudonym multiplies by the device's key.
    pub(crate) fn base(&self) -> Poly {
        Xof::new("base").bytes(&self.0).uniform()
    }

    /// A one-off attestation has no epoch to end it, so only a nonce keeps it from being replayed.
    pub(crate) fn check_context(&self, context: &[u8]) -> Result<()> {
        if self.0[0] == ONE_OFF && context.is_empty() {
            return Err(AttestError::Basename("a one-off attestation needs the verifier's nonce"));
        }
        AttestError::limit("the nonce's size in bytes", context.len(), MAX_CONTEXT_BYTES)
    }
}
