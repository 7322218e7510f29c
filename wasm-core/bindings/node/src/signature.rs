//! Hashes and signatures.

use blindtab_group::signature::{self, SigningKey};
use napi::bindgen_prelude::Uint8Array;
use napi_derive::napi;

use crate::bridge::{Result, coded, rng};

/// SHA-256.
#[napi]
pub fn sha256(bytes: &[u8]) -> Uint8Array {
    blindtab_group::sha256(bytes).into()
}

/// Draws an Ed25519 private key.
#[napi]
pub fn new_signing_key() -> Uint8Array {
    SigningKey::generate(&mut rng()).as_bytes().into()
}

/// The public half of a private key.
#[napi]
pub fn signing_public_key(secret: &[u8]) -> Result<Uint8Array> {
    Ok(SigningKey::from_bytes(secret).map_err(coded)?.public_key().into())
}

/// Signs a message for one purpose.
#[napi]
pub fn sign(secret: &[u8], purpose: String, message: &[u8]) -> Result<Uint8Array> {
    Ok(SigningKey::from_bytes(secret).map_err(coded)?.sign(&purpose, message).into())
}

/// Whether a signature is that key's, on this message and for this purpose.
#[napi]
pub fn verify_signature(key: &[u8], purpose: String, message: &[u8], signature: &[u8]) -> bool {
    signature::verify(key, &purpose, message, signature)
}
