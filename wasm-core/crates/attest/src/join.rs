//! The request by which a TPM asks for a credential.

use crate::proof::key::{KeyProof, Statement};
use crate::revocation::Screen;
use crate::ring::Poly;
use crate::signature::{LONG_KEY_BYTES, LONG_SIGNATURE_BYTES, LongKey, Purpose, is_signed};
use crate::xof::Xof;
use crate::{AttestError, Basename, Digest, IssuerKey, Pseudonym, Result, RevocationList, wire};

const BYTES: usize = 1 + LONG_KEY_BYTES + 32 + KeyProof::BYTES + LONG_SIGNATURE_BYTES;

/// `μ`, the message that the TPM's proof signs in Join.
pub fn message(issuer: &Digest, nonce: &Digest, endorsement_key: &LongKey) -> Digest {
    Xof::new("join").bytes(issuer).bytes(nonce).bytes(endorsement_key).digest()
}

/// Decoded, and not yet verified.
pub struct JoinRequest {
    pub endorsement_key: LongKey,
    pub nonce: Digest,
    pub proof: KeyProof,
    /// By the endorsement key, on `h_T`.
    pub signature: [u8; LONG_SIGNATURE_BYTES],
}

impl JoinRequest {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = wire::begin(BYTES);
        bytes.extend(self.endorsement_key);
        bytes.extend(self.nonce);
        self.proof.write(&mut bytes);
        bytes.extend(self.signature);
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = wire::open("the join request", bytes, BYTES)?;
        Ok(Self {
            endorsement_key: *reader.array()?,
            nonce: *reader.array()?,
            proof: KeyProof::read(&mut reader)?,
            signature: *reader.array()?,
        })
    }
}

/// A join request whose signature and proof hold, from a key that is not listed.
///
/// The rest needs the issuer's records: the nonce must be its own and unused, and the endorsement
/// key enrolled and unused.
pub struct CheckedJoin {
    /// The TPM's ML-DSA-65 endorsement key.
    pub endorsement_key: Vec<u8>,
    /// The nonce that the request answers.
    pub nonce: Digest,
    pub(crate) public_key: Poly,
}

impl CheckedJoin {
    /// Verifies a request.
    pub fn new(issuer: &IssuerKey, list: &RevocationList, request: &[u8]) -> Result<Self> {
        list.check_issuer(issuer)?;
        let JoinRequest { endorsement_key, nonce, proof, signature } =
            JoinRequest::from_bytes(request)?;
        if !is_signed(&endorsement_key, Purpose::Join, &proof.hash, &signature) {
            return Err(AttestError::Join("signature"));
        }
        let basename = Basename::join(issuer.id());
        let screen = Screen::new(&basename, list);
        let message = message(issuer.id(), &nonce, &endorsement_key);
        if !proof.verify(&Statement { message, basename: &basename, base: screen.base() }) {
            return Err(AttestError::Join("proof"));
        }
        screen.check(&Pseudonym(proof.pseudonym))?;
        Ok(Self { endorsement_key: endorsement_key.to_vec(), nonce, public_key: proof.commitment })
    }

    /// Names the key to be certified, so that a retry can be told from a second key.
    pub fn key_hash(&self) -> Digest {
        Xof::new("key").poly(&self.public_key).digest()
    }
}
