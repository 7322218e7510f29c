//! Secrets at rest under a passphrase or a key.

use blindtab_bridge::{Background, Result, coded, in_background, rng};
use blindtab_vault::wrap;
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi_derive::napi;
use zeroize::Zeroizing;

/// Encrypts a secret under a passphrase of 1 to 1,024 bytes.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn encrypt_secret(passphrase: String, plain: &[u8]) -> AsyncTask<Background<Uint8Array>> {
    let (passphrase, plain) = (Zeroizing::new(passphrase), Zeroizing::new(plain.to_vec()));
    in_background(move || {
        Ok(blindtab_vault::seal(&passphrase, &plain, &mut rng()).map_err(coded)?.into())
    })
}

/// Decrypts what `encryptSecret` made. Rejects with `bad_passphrase`.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn decrypt_secret(passphrase: String, sealed: &[u8]) -> AsyncTask<Background<Uint8Array>> {
    let (passphrase, sealed) = (Zeroizing::new(passphrase), sealed.to_vec());
    in_background(move || {
        Ok(blindtab_vault::open(&passphrase, &sealed).map_err(coded)?.to_vec().into())
    })
}

/// Encrypts a secret under a 32-byte key, bound to its name.
#[napi]
pub fn wrap_secret(key: &[u8], name: String, secret: &[u8]) -> Result<Uint8Array> {
    Ok(wrap::wrap(key, &name, secret, &mut rng()).map_err(coded)?.into())
}

/// Decrypts what `wrapSecret` made.
#[napi]
pub fn unwrap_secret(key: &[u8], name: String, wrapped: &[u8]) -> Result<Uint8Array> {
    Ok(wrap::unwrap(key, &name, wrapped).map_err(coded)?.to_vec().into())
}
