//! Ed25519 signatures bound to a purpose, so that one made for a receipt is never a catalog's.
//!
//! The signed bytes are `blindtab/signature/v1`, SHA-256 of the purpose, and SHA-256 of the message.

use ed25519_dalek::{Signature, Signer, VerifyingKey};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::codec::{self, DecodeError};
use crate::sha256;

/// A private key. It is zeroed on drop.
pub struct SigningKey(ed25519_dalek::SigningKey);

impl SigningKey {
    /// Draws a new key.
    pub fn generate(rng: &mut impl CryptoRng) -> Self {
        let mut secret = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *secret);
        Self(ed25519_dalek::SigningKey::from_bytes(&secret))
    }

    /// Reads a stored key.
    pub fn from_bytes(secret: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self(ed25519_dalek::SigningKey::from_bytes(codec::array("signing key", secret)?)))
    }

    /// The 32 bytes to store.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }

    /// The key that verifiers hold.
    pub fn public_key(&self) -> [u8; 32] {
        self.0.verifying_key().to_bytes()
    }

    /// Signs `message` for one purpose.
    pub fn sign(&self, purpose: &str, message: &[u8]) -> [u8; 64] {
        self.0.sign(&signed_bytes(purpose, message)).to_bytes()
    }
}

/// Whether `signature` is that key's, on this message and for this purpose. A malformed or
/// small-order key verifies nothing.
pub fn verify(public_key: &[u8], purpose: &str, message: &[u8], signature: &[u8]) -> bool {
    let (Ok(key), Ok(signature)) =
        (VerifyingKey::try_from(public_key), Signature::from_slice(signature))
    else {
        return false;
    };
    key.verify_strict(&signed_bytes(purpose, message), &signature).is_ok()
}

fn signed_bytes(purpose: &str, message: &[u8]) -> Vec<u8> {
    [b"blindtab/signature/v1".as_slice(), &sha256(purpose.as_bytes()), &sha256(message)].concat()
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha20Rng;
    use rand_core::SeedableRng;

    use super::*;

    #[test]
    fn a_signature_holds_for_its_key_purpose_and_message_alone() {
        let mut rng = ChaCha20Rng::seed_from_u64(1);
        let (key, other) = (SigningKey::generate(&mut rng), SigningKey::generate(&mut rng));
        let signature = key.sign("receipt", b"hello");

        assert!(verify(&key.public_key(), "receipt", b"hello", &signature));
        assert!(!verify(&other.public_key(), "receipt", b"hello", &signature));
        assert!(!verify(&key.public_key(), "catalog", b"hello", &signature));
        assert!(!verify(&key.public_key(), "receipt", b"hullo", &signature));
        assert!(!verify(&key.public_key(), "receipt", b"hello", &signature[..63]));
    }

    #[test]
    fn the_identity_key_cannot_sign_everything() {
        let mut identity = [0; 32];
        identity[0] = 1;
        assert!(!verify(&identity, "receipt", b"hello", &[identity, [0; 32]].concat()));
    }
}
