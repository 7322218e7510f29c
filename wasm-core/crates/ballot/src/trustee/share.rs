//! What key shares and decryption shares have in common.
//!
//! Each is N points k_i·B for one base B, and one proof for them all. The transcript takes the
//! points and gives 128-bit weights u_i, which fold the N claims into one about x = Σ u_i·k_i.

use blindtab_group::codec::{self, DecodeError, Reader};
use blindtab_group::transcript::Transcript;
use blindtab_group::vector::PointVec;
use curve25519_dalek::ristretto::RistrettoBasepointTable;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::{CHUNK, TrusteeError};
use crate::Rules;

const VERSION: u8 = 1;

/// Which of the two a share is. Whatever is wrong with it gets that kind's error.
#[derive(Clone, Copy)]
pub enum Kind {
    Key,
    Decryption,
}

impl Kind {
    pub fn error(self, cause: impl ToString) -> TrusteeError {
        match self {
            Self::Key => TrusteeError::KeyShare(cause.to_string()),
            Self::Decryption => TrusteeError::Share(cause.to_string()),
        }
    }

    /// A share from a newer release is not its maker's fault, so it keeps its own code.
    fn decode_error(self, error: DecodeError) -> TrusteeError {
        if let DecodeError::Version { .. } = error { error.into() } else { self.error(error) }
    }
}

/// A share of the right length. Its points are not yet decoded.
pub struct Share<'a> {
    pub kind: Kind,
    pub points: &'a [[u8; 32]],
    pub challenge: Scalar,
    pub response: Scalar,
}

impl<'a> Share<'a> {
    pub fn read(kind: Kind, rules: &Rules, bytes: &'a [u8]) -> Result<Self, TrusteeError> {
        let read = |mut reader: Reader<'a>| {
            reader.version(VERSION)?;
            let points = reader.arrays(rules.ciphertexts())?;
            let (challenge, response) = (reader.scalar("e")?, reader.scalar("z")?);
            reader.finish().map(|()| Self { kind, points, challenge, response })
        };
        read(Reader::new("the share", bytes)).map_err(|error| kind.decode_error(error))
    }

    /// Reads one share from each trustee.
    pub fn read_all(
        kind: Kind,
        rules: &Rules,
        shares: &[&'a [u8]],
    ) -> Result<Vec<Self>, TrusteeError> {
        let (found, trustees) = (shares.len(), rules.settings().trustees);
        if found != trustees as usize {
            return Err(kind.error(format!("{found} were given for {trustees} trustees")));
        }
        shares.iter().map(|share| Self::read(kind, rules, share)).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (challenge, response) = (self.challenge.as_bytes(), self.response.as_bytes());
        [&[VERSION], self.points.as_flattened(), challenge, response].concat()
    }

    pub fn point(&self, index: usize) -> Result<RistrettoPoint, TrusteeError> {
        codec::point("a point", &self.points[index]).map_err(|error| self.kind.error(error))
    }

    pub fn decompress(&self) -> Result<PointVec, TrusteeError> {
        PointVec::decompress("a point", self.points).map_err(|error| self.kind.error(error))
    }
}

/// The encoding of k·B for each secret k, in constant time.
pub fn multiples(secrets: &[Scalar], base: &RistrettoBasepointTable) -> Vec<[u8; 32]> {
    // Encoding the doubles of many points takes one inversion in all, and no square root.
    let encode = |secrets: &[Scalar]| {
        let halves: Vec<_> =
            secrets.iter().map(|secret| base * &*Zeroizing::new(secret.div_by_2())).collect();
        RistrettoPoint::double_and_compress_batch(&halves).into_iter().map(|point| point.0)
    };
    secrets.par_chunks(CHUNK).flat_map_iter(encode).collect()
}

/// Absorbs a share's points, and only then draws their weights.
pub fn weights(transcript: &mut Transcript, points: &[[u8; 32]]) -> Vec<u128> {
    transcript.append("points", points.as_flattened()).challenge_weights("u", points.len())
}

/// Absorbs a commitment for each base and draws e.
pub fn challenge(mut transcript: Transcript, commitments: &[RistrettoPoint]) -> Scalar {
    for commitment in commitments {
        transcript.append_point("T", commitment);
    }
    transcript.challenge_scalar("e")
}

/// The share with these `points`, proving one x = Σ u_i·`secrets[i]` against all `bases`.
pub fn prove(
    kind: Kind,
    mut transcript: Transcript,
    secrets: &[Scalar],
    points: &[[u8; 32]],
    bases: &[RistrettoPoint],
) -> Vec<u8> {
    let terms = weights(&mut transcript, points).into_iter().zip(secrets);
    let x: Zeroizing<Scalar> = Zeroizing::new(terms.map(|(u, k)| Scalar::from(u) * k).sum());
    // The nonce hashes the statement and the secret, so the same request gets the same bytes.
    let nonce = transcript.clone().append("x", x.as_bytes()).challenge_scalar("nonce");
    let nonce = Zeroizing::new(nonce);
    let commitments: Vec<_> = bases.iter().map(|base| base * *nonce).collect();
    let challenge = challenge(transcript, &commitments);
    Share { kind, points, challenge, response: *nonce + challenge * *x }.to_bytes()
}
