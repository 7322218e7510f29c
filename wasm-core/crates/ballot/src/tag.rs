//! A ballot's tag: K = r·G with a Schnorr proof of r. It is all that trustees see of a ballot.
//!
//! The proof stops a server from asking them to open a K related to a victim's, such as K + G.

use blindtab_group::codec::{self, DecodeError};
use blindtab_group::transcript::Transcript;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::traits::{Identity, IsIdentity, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::{BallotError, ManifestId};

/// Tags checked by one multiscalar product. It bounds memory for the largest batches.
const CHUNK: usize = 4096;

/// What a tag was made for. It verifies for nothing else.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Origin {
    /// A device's ballot.
    Ballot { day: u32, bucket: u32 },
    /// A noise ballot from the trustee at this index in the manifest.
    Noise { trustee: u32, serial: [u8; 16] },
}

/// K, T and z_T as they were sent: not yet decoded or checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tag([[u8; 32]; 3]);

/// The terms of z_T·G = T + e·K.
pub(crate) struct TagEquation {
    pub key: RistrettoPoint,
    pub commitment: RistrettoPoint,
    pub challenge: Scalar,
    pub response: Scalar,
}

impl Tag {
    /// Its length on the wire.
    pub const BYTES: usize = 96;

    /// Proves knowledge of `r`.
    pub fn prove(
        manifest_id: &ManifestId,
        origin: &Origin,
        r: &Scalar,
        rng: &mut impl CryptoRng,
    ) -> Self {
        let nonce = Zeroizing::new(Scalar::random(rng));
        let [key, commitment] = [r, &nonce].map(|x| RistrettoPoint::mul_base(x).compress().0);
        let response = *nonce + challenge(manifest_id, origin, &key, &commitment) * r;
        Self([key, commitment, response.to_bytes()])
    }

    /// Checks the length alone.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let parts = codec::array::<{ Self::BYTES }>("tag", bytes)?.as_chunks().0;
        Ok(Self([parts[0], parts[1], parts[2]]))
    }

    /// K, T and z_T.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// The encoding of K, which names the ballot in a spent set.
    pub fn key(&self) -> &[u8; 32] {
        &self.0[0]
    }

    /// Checks one tag and returns its K.
    pub fn verify(
        &self,
        manifest_id: &ManifestId,
        origin: &Origin,
    ) -> Result<RistrettoPoint, BallotError> {
        let TagEquation { key, commitment, challenge, response } =
            self.equation(manifest_id, origin).map_err(|_| BallotError::Tag)?;
        let expected =
            RistrettoPoint::vartime_double_scalar_mul_basepoint(&-challenge, &key, &response);
        if expected == commitment { Ok(key) } else { Err(BallotError::Tag) }
    }

    /// Checks many tags at once and returns ΣK. It does not look for a repeated K.
    pub fn verify_all(
        manifest_id: &ManifestId,
        tags: &[(Origin, Self)],
        rng: &mut impl CryptoRng,
    ) -> Result<RistrettoPoint, BallotError> {
        let mut total = RistrettoPoint::identity();
        for chunk in tags.chunks(CHUNK) {
            // Weights are drawn after the tags are fixed, so two bad ones cannot cancel.
            let mut random = vec![[0; 16]; chunk.len()];
            rng.fill_bytes(random.as_flattened_mut());
            let (mut scalars, mut points) = (vec![Scalar::ZERO], vec![G]);
            for ((origin, tag), random) in chunk.iter().zip(random) {
                let terms = tag.equation(manifest_id, origin).map_err(|_| BallotError::Tag)?;
                let weight = Scalar::from(u128::from_le_bytes(random));
                scalars[0] -= weight * terms.response;
                scalars.extend([weight, weight * terms.challenge]);
                points.extend([terms.commitment, terms.key]);
                total += terms.key;
            }
            if !RistrettoPoint::vartime_multiscalar_mul(scalars, points).is_identity() {
                return Err(BallotError::Tag);
            }
        }
        Ok(total)
    }

    pub(crate) fn equation(
        &self,
        manifest_id: &ManifestId,
        origin: &Origin,
    ) -> Result<TagEquation, BallotError> {
        let [key, commitment, response] = &self.0;
        let equation = TagEquation {
            key: codec::point("K", key)?,
            commitment: codec::point("T", commitment)?,
            challenge: challenge(manifest_id, origin, key, commitment),
            response: codec::scalar("z_T", response)?,
        };
        // With r = 0 nothing is encrypted.
        if equation.key.is_identity() { Err(BallotError::Proof) } else { Ok(equation) }
    }
}

fn challenge(
    manifest_id: &ManifestId,
    origin: &Origin,
    key: &[u8; 32],
    commitment: &[u8; 32],
) -> Scalar {
    let mut transcript = Transcript::new("blindtab/tag/v1");
    transcript.append("manifest", manifest_id);
    match *origin {
        Origin::Ballot { day, bucket } => transcript
            .append("kind", b"ballot")
            .append_u64("day", day.into())
            .append_u64("bucket", bucket.into()),
        Origin::Noise { trustee, serial } => transcript
            .append("kind", b"noise")
            .append_u64("trustee", trustee.into())
            .append("serial", &serial),
    };
    transcript.append("K", key).append("T", commitment).challenge_scalar("e")
}
