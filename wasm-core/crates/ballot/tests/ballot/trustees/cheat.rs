//! A second prover of shares, written from the protocol's description. It proves over whatever
//! points it is given, so a refusal comes from the equations and not merely from a changed hash.

use blindtab_ballot::Rules;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::{RistrettoPoint, Scalar};

use super::committee::seed_bytes;
use crate::network::seeded;

/// A trustee's k_i.
pub fn secrets(rules: &Rules, trustee: usize) -> Vec<Scalar> {
    let mut stream = Transcript::new("blindtab/epoch-seed/v1");
    stream.append("seed", &seed_bytes(trustee));
    (0..rules.ciphertexts()).map(|_| stream.challenge_scalar("k")).collect()
}

pub fn multiples(secrets: &[Scalar], base: RistrettoPoint) -> Vec<RistrettoPoint> {
    secrets.iter().map(|secret| secret * base).collect()
}

pub fn encode(points: &[RistrettoPoint]) -> Vec<u8> {
    points.iter().flat_map(|point| point.compress().0).collect()
}

/// The weights that the verifier will give these points.
pub fn weights(transcript: &mut Transcript, points: &[RistrettoPoint]) -> Vec<Scalar> {
    let weights = transcript.append("points", &encode(points)).challenge_weights("u", points.len());
    weights.into_iter().map(Scalar::from).collect()
}

/// A share that claims `points[i]` = `secrets[i]` times the last base.
pub fn prove(
    mut transcript: Transcript,
    points: &[RistrettoPoint],
    secrets: &[Scalar],
    bases: &[RistrettoPoint],
) -> Vec<u8> {
    let x: Scalar = weights(&mut transcript, points).iter().zip(secrets).map(|(u, k)| u * k).sum();
    let nonce = Scalar::random(&mut seeded(5));
    for base in bases {
        transcript.append_point("T", &(nonce * base));
    }
    let e = transcript.challenge_scalar("e");
    [&[1], &encode(points)[..], e.as_bytes(), (nonce + e * x).as_bytes()].concat()
}
