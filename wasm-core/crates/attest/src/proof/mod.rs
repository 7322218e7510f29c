//! Create's two proofs. Both are Fiat-Shamir proofs with uniform masks: the prover starts again
//! unless every response falls where it says nothing about the secret.

pub mod credential;
pub mod key;
