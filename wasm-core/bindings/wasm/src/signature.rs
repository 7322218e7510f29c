//! Hashes and signatures.

use blindtab_group::signature::{self, SigningKey};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::bridge::{Failure, rng};

/// SHA-256.
#[wasm_bindgen]
pub fn sha256(bytes: &[u8]) -> Vec<u8> {
    blindtab_group::sha256(bytes).to_vec()
}

/// Draws an Ed25519 private key.
#[wasm_bindgen(js_name = newSigningKey)]
pub fn new_signing_key() -> Vec<u8> {
    SigningKey::generate(&mut rng()).as_bytes().to_vec()
}

/// The public half of a private key.
#[wasm_bindgen(js_name = signingPublicKey)]
pub fn signing_public_key(secret: &[u8]) -> Result<Vec<u8>, Failure> {
    Ok(SigningKey::from_bytes(secret)?.public_key().to_vec())
}

/// Signs a message for one purpose.
#[wasm_bindgen]
pub fn sign(secret: &[u8], purpose: &str, message: &[u8]) -> Result<Vec<u8>, Failure> {
    Ok(SigningKey::from_bytes(secret)?.sign(purpose, message).to_vec())
}

/// Whether a signature is that key's, on this message and for this purpose.
#[wasm_bindgen(js_name = verifySignature)]
pub fn verify_signature(key: &[u8], purpose: &str, message: &[u8], signature: &[u8]) -> bool {
    signature::verify(key, purpose, message, signature)
}
