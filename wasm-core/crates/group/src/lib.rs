//! What every Blindtab protocol shares: strict decoding of ristretto255 values, one Fiat-Shamir
//! transcript, Ed25519 signatures with a stated purpose, and errors with stable codes.
//!
//! Like every protocol crate it does no I/O and has no clock. Randomness is an argument.

pub mod codec;
pub mod hash;
pub mod signature;
pub mod transcript;
pub mod vector;

use sha2::{Digest, Sha256};

/// An error that callers outside Rust tell apart by a code that never changes.
pub trait Coded: std::error::Error {
    /// The code, in `snake_case`.
    fn code(&self) -> &'static str;
}

/// The hash that names every published file.
pub fn sha256(bytes: &[u8]) -> [u8; 32] {
    Sha256::digest(bytes).into()
}
