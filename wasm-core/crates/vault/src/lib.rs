//! Keeps a secret at rest under a passphrase: Argon2id, then XChaCha20-Poly1305.
//!
//! A sealed secret is a version byte, a 16-byte salt, a 24-byte nonce, the ciphertext and its tag.
//! The version fixes the cost of Argon2id, so a damaged file cannot ask for more memory.

pub mod wrap;

use argon2::{Algorithm, Argon2, Block, Params, Version};
use blindtab_group::Coded;
use blindtab_group::codec::{DecodeError, Reader};
use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use rand_core::CryptoRng;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

const VERSION: u8 = 1;
const HEADER: usize = 1 + 16 + 24;
const TAG: usize = 16;
const MAX_PASSPHRASE: usize = 1024;
const MAX_SECRET: usize = 1 << 28;

/// Why a secret could not be sealed or opened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum VaultError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("a secret has at most {MAX_SECRET} bytes")]
    TooLarge,
    #[error("a passphrase has from 1 to {MAX_PASSPHRASE} bytes")]
    PassphraseLength,
    #[error("the passphrase is wrong, or the sealed secret is damaged")]
    Passphrase,
    #[error("a stored secret was sealed under another keys.json, or is damaged")]
    WrappingKey,
}

impl Coded for VaultError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::TooLarge => "bad_length",
            Self::PassphraseLength | Self::Passphrase => "bad_passphrase",
            Self::WrappingKey => "bad_config",
        }
    }
}

/// Encrypts `secret`.
pub fn seal(
    passphrase: &str,
    secret: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<Vec<u8>, VaultError> {
    if secret.len() > MAX_SECRET {
        return Err(VaultError::TooLarge);
    }
    let mut header = [VERSION; HEADER];
    rng.fill_bytes(&mut header[1..]);
    let (cipher, nonce) = unlock(passphrase, &mut Reader::new("header", &header))?;
    let body = cipher.encrypt(&nonce.into(), Payload { msg: secret, aad: &header });
    Ok([&header[..], &body.map_err(|_| VaultError::TooLarge)?].concat())
}

/// Decrypts what [`seal`] made.
pub fn open(passphrase: &str, sealed: &[u8]) -> Result<Zeroizing<Vec<u8>>, VaultError> {
    if sealed.len() > HEADER + MAX_SECRET + TAG {
        return Err(VaultError::TooLarge);
    }
    let (cipher, nonce) = unlock(passphrase, &mut Reader::new("sealed secret", sealed))?;
    let (header, body) = sealed.split_at(HEADER);
    let secret = cipher.decrypt(&nonce.into(), Payload { msg: body, aad: header });
    secret.map(Zeroizing::new).map_err(|_| VaultError::Passphrase)
}

/// Reads a header and derives its key.
fn unlock(
    passphrase: &str,
    header: &mut Reader,
) -> Result<(XChaCha20Poly1305, [u8; 24]), VaultError> {
    header.version(VERSION)?;
    let (salt, nonce) = (header.array::<16>()?, *header.array()?);
    if !(1..=MAX_PASSPHRASE).contains(&passphrase.len()) {
        return Err(VaultError::PassphraseLength);
    }
    // Keyboards differ in how they compose accents. NFC at most triples the length.
    let mut normal = Zeroizing::new(String::with_capacity(3 * passphrase.len()));
    normal.extend(passphrase.nfc());

    // The second setting that RFC 9106 recommends: 64 MiB, three passes, four lanes.
    let params = Params::new(64 * 1024, 3, 4, None).expect("the costs are in range");
    let mut memory = Zeroizing::new(vec![Block::default(); params.block_count()]);
    let mut key = Zeroizing::new([0; 32]);
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
        .hash_password_into_with_memory(normal.as_bytes(), salt, &mut *key, &mut memory[..])
        .expect("the lengths are in range");
    Ok((XChaCha20Poly1305::new((&*key).into()), nonce))
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha20Rng;
    use rand_core::SeedableRng;

    use super::*;

    fn sealed(passphrase: &str) -> Result<Vec<u8>, VaultError> {
        seal(passphrase, b"the seed", &mut ChaCha20Rng::seed_from_u64(1))
    }

    #[test]
    fn a_passphrase_opens_its_secret_however_its_accents_were_typed() {
        let sealed = sealed("caf\u{e9} au lait").unwrap();
        assert_eq!(*open("cafe\u{301} au lait", &sealed).unwrap(), b"the seed");
        assert_eq!(open("cafe au lait", &sealed), Err(VaultError::Passphrase));
    }

    #[test]
    fn damage_to_any_part_is_noticed() {
        let good = sealed("passphrase").unwrap();
        for position in [1, 17, HEADER, good.len() - 1] {
            let mut damaged = good.clone();
            damaged[position] ^= 1;
            assert_eq!(open("passphrase", &damaged), Err(VaultError::Passphrase));
        }
        assert_eq!(open("passphrase", &good[..HEADER - 1]).unwrap_err().code(), "bad_length");
        assert_eq!(open("passphrase", &[2; 64]).unwrap_err().code(), "unknown_version");
    }

    #[test]
    fn an_empty_or_endless_passphrase_is_refused() {
        assert_eq!(sealed(""), Err(VaultError::PassphraseLength));
        assert_eq!(sealed(&"a".repeat(1025)), Err(VaultError::PassphraseLength));
    }
}
