//! What the prover and the verifier share. The letters are those of `docs/ballots.md`.

pub mod challenge;
pub mod generators;
pub mod residue;
pub mod shape;
pub mod wire;

use curve25519_dalek::Scalar;

/// num(y) = Σ 2^k·y_k.
pub fn number(digits: &[Scalar]) -> Scalar {
    digits.iter().rev().fold(Scalar::ZERO, |high, digit| high + high + digit)
}

/// 1, x, …, x^degree.
pub fn powers(x: &Scalar, degree: usize) -> Vec<Scalar> {
    std::iter::successors(Some(Scalar::ONE), |power| Some(power * x)).take(degree + 1).collect()
}
