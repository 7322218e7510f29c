//! The proof's Fiat-Shamir challenges, in the one order that is sound.

use blindtab_group::sha256;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::Scalar;

use super::residue::{Factor, Residue};
use super::wire::Commitment;
use crate::Rules;

/// The weights that squeeze N ciphertexts into one: γ_s·β_i.
pub struct Challenge {
    transcript: Transcript,
    /// One for each ad.
    pub beta: Vec<u128>,
    /// One for each plane.
    pub gamma: Vec<Scalar>,
}

impl Challenge {
    /// U and W fix the entries before β exists. Entries chosen after it could be searched for.
    pub fn new(rules: &Rules, commitment: &Commitment) -> Self {
        let mut transcript = Transcript::new("blindtab/ballot/v1");
        transcript
            .append("rules", &rules.to_bytes())
            .append("header", &commitment.header.to_bytes())
            .append("tag", commitment.tag.as_bytes())
            // SHA-256 runs in hardware, several times faster than Merlin's Keccak.
            .append("c", &sha256(commitment.c.as_flattened()))
            .append("U", commitment.u)
            .append("W", commitment.w);
        let beta = transcript.challenge_weights("beta", rules.ads());
        let gamma = (0..rules.planes()).map(|_| transcript.challenge_scalar("gamma")).collect();
        Self { transcript, beta, gamma }
    }

    /// τ_t = Σ_s γ_s·V\[t\]\[s\], for every row t.
    pub fn tau(&self, rules: &Rules) -> Vec<Residue> {
        let gamma: Vec<_> = self.gamma.iter().map(Factor::new).collect();
        let weigh = |row| {
            gamma.iter().enumerate().fold(Residue::ZERO, |sum, (plane, gamma)| {
                sum + gamma * Residue::from(u128::from(rules.row_value(row, plane)))
            })
        };
        (0..1 << rules.layout().row_bits()).map(weigh).collect()
    }

    /// The point at which the polynomials are compared.
    pub fn x(&self, q: &[[u8; 32]], r: &[[u8; 32]]) -> Scalar {
        let mut transcript = self.transcript.clone();
        transcript.append("Q", q.as_flattened()).append("R", r.as_flattened()).challenge_scalar("x")
    }
}
