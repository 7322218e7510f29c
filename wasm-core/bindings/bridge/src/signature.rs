//! Hashes and signatures, which every build of the core exports.

use blindtab_group::signature::{self, SigningKey};

use crate::{Result, Uint8Array, bytes, coded, export, rng};

/// SHA-256.
#[export]
pub fn sha256(message: &[u8]) -> Uint8Array {
    bytes(blindtab_group::sha256(message))
}

/// Draws an Ed25519 private key.
#[export]
pub fn new_signing_key() -> Uint8Array {
    bytes(SigningKey::generate(&mut rng()).as_bytes())
}

/// The public half of a private key.
#[export]
pub fn signing_public_key(secret: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(SigningKey::from_bytes(secret).map_err(coded)?.public_key()))
}

/// Signs a message for one purpose.
#[export]
pub fn sign(secret: &[u8], purpose: String, message: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(SigningKey::from_bytes(secret).map_err(coded)?.sign(&purpose, message)))
}

/// Whether a signature is that key's, on this message and for this purpose.
#[export]
pub fn verify_signature(key: &[u8], purpose: String, message: &[u8], signature: &[u8]) -> bool {
    signature::verify(key, &purpose, message, signature)
}
