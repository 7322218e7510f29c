//! A secret under a random key instead of a passphrase, for secrets that live in a database.
//!
//! A wrapped secret is a version byte, a 24-byte nonce, the ciphertext and its tag. It is bound to
//! its name, so that one row cannot stand in for another.

use blindtab_group::codec::{self, Reader};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::{MAX_SECRET, VERSION, VaultError};

const HEADER: usize = 1 + 24;

/// Encrypts `secret` under a key of 32 bytes.
pub fn wrap(
    key: &[u8],
    name: &str,
    secret: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<Vec<u8>, VaultError> {
    if secret.len() > MAX_SECRET {
        return Err(VaultError::TooLarge);
    }
    let mut nonce = [0; 24];
    rng.fill_bytes(&mut nonce);
    let body = cipher(key)?.encrypt(&nonce.into(), Payload { msg: secret, aad: name.as_bytes() });
    Ok([&[VERSION][..], &nonce, &body.map_err(|_| VaultError::TooLarge)?].concat())
}

/// Decrypts what [`wrap`] made under that key and name.
pub fn unwrap(key: &[u8], name: &str, wrapped: &[u8]) -> Result<Zeroizing<Vec<u8>>, VaultError> {
    let mut header = Reader::new("wrapped secret", wrapped);
    header.version(VERSION)?;
    let nonce: [u8; 24] = *header.array()?;
    let payload = Payload { msg: &wrapped[HEADER..], aad: name.as_bytes() };
    let secret = cipher(key)?.decrypt(&nonce.into(), payload);
    secret.map(Zeroizing::new).map_err(|_| VaultError::WrappingKey)
}

fn cipher(key: &[u8]) -> Result<XChaCha20Poly1305, VaultError> {
    Ok(XChaCha20Poly1305::new(codec::array::<32>("wrapping key", key)?.into()))
}

#[cfg(test)]
mod tests {
    use blindtab_group::Coded;
    use rand_chacha::ChaCha20Rng;
    use rand_core::SeedableRng;

    use super::*;

    #[test]
    fn a_secret_opens_under_its_own_key_and_name_alone() {
        let wrapped = wrap(&[1; 32], "a", b"secret", &mut ChaCha20Rng::seed_from_u64(1)).unwrap();
        assert_eq!(*unwrap(&[1; 32], "a", &wrapped).unwrap(), b"secret");
        assert_eq!(unwrap(&[2; 32], "a", &wrapped), Err(VaultError::WrappingKey));
        assert_eq!(unwrap(&[1; 32], "b", &wrapped), Err(VaultError::WrappingKey));
        assert_eq!(unwrap(&[1; 32], "a", &wrapped[..9]).unwrap_err().code(), "bad_length");
        let newer = [&[2], &wrapped[1..]].concat();
        assert_eq!(unwrap(&[1; 32], "a", &newer).unwrap_err().code(), "unknown_version");
    }
}
