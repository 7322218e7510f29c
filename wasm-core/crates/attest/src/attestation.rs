//! An attestation: a frame key, and the two proofs that sign it.

use crate::proof::credential::CredentialProof;
use crate::proof::key::KeyProof;
use crate::signature::FRAME_KEY_BYTES;
use crate::xof::Xof;
use crate::{Digest, Result, wire};

/// The size of every attestation.
pub const ATTESTATION_BYTES: usize = 1 + FRAME_KEY_BYTES + KeyProof::BYTES + CredentialProof::BYTES;

/// The name by which frames refer to an attestation, and by which it is fetched.
pub fn attestation_id(attestation: &[u8]) -> Digest {
    Xof::new("aid").bytes(attestation).digest()
}

/// `μ`, the message that the TPM's proof signs in Create.
pub fn message(issuer: &Digest, frame_key: &[u8; FRAME_KEY_BYTES], context: &[u8]) -> Digest {
    Xof::new("create").bytes(issuer).bytes(frame_key).bytes(context).digest()
}

/// Decoded, and not yet verified.
#[derive(Clone)]
pub struct Attestation {
    pub frame_key: [u8; FRAME_KEY_BYTES],
    pub key: KeyProof,
    pub credential: CredentialProof,
}

impl Attestation {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = wire::begin(ATTESTATION_BYTES);
        bytes.extend(self.frame_key);
        self.key.write(&mut bytes);
        self.credential.write(&mut bytes);
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = wire::open("the attestation", bytes, ATTESTATION_BYTES)?;
        Ok(Self {
            frame_key: *reader.array()?,
            key: KeyProof::read(&mut reader)?,
            credential: CredentialProof::read(&mut reader)?,
        })
    }
}
