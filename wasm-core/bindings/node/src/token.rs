//! Day tokens, for the server and for simulated devices.

use blindtab_bridge::{Background, Result, coded, in_background, rng};
use blindtab_group::codec;
use blindtab_token::day::{self, AwaitingTokens, Request};
use blindtab_token::{Element, SecretKey};
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi_derive::napi;
use zeroize::Zeroizing;

/// A request for day tokens.
#[napi(object)]
pub struct TokenRequest {
    /// Stays on the device. Store it before sending the request.
    pub state: Uint8Array,
    /// Goes to the server.
    pub request: Uint8Array,
}

/// One day's tokens. Each is a 32-byte nonce and a 64-byte output.
#[napi(object)]
pub struct DayTokens {
    /// UTC days since 1970.
    pub day: u32,
    /// Admits one ballot.
    pub ballot: Uint8Array,
    /// Admits one request for creatives.
    pub fetch: Uint8Array,
}

/// Draws an issuer's private key.
#[napi]
pub fn new_token_key() -> Uint8Array {
    SecretKey::generate(&mut rng()).as_bytes().into()
}

/// The public half of an issuer's key.
#[napi]
pub fn token_public_key(secret: &[u8]) -> Result<Uint8Array> {
    Ok(SecretKey::from_bytes(secret).map_err(coded)?.public_key().as_bytes().into())
}

/// Asks for a ballot token and a fetch token for each of 1 to 31 days.
#[napi(ts_return_type = "Promise<TokenRequest>")]
pub fn request_day_tokens(days: u32) -> AsyncTask<Background<TokenRequest>> {
    in_background(move || {
        let waiting = AwaitingTokens::new(days as usize, &mut rng()).map_err(coded)?;
        let state = waiting.to_bytes().to_vec().into();
        Ok(TokenRequest { state, request: waiting.request().into() })
    })
}

/// How many days a request asks for. Throws if it is malformed.
#[napi(catch_unwind)]
pub fn token_request_days(request: &[u8]) -> Result<u32> {
    Ok(Request::from_bytes(request).map_err(coded)?.days() as u32)
}

/// Answers a request. The same arguments always give the same reply.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn issue_day_tokens(
    secret: &[u8],
    manifest_id: &[u8],
    first_day: u32,
    request: &[u8],
) -> AsyncTask<Background<Uint8Array>> {
    let key = SecretKey::from_bytes(secret);
    let (manifest_id, request) = (read_manifest_id(manifest_id), request.to_vec());
    in_background(move || {
        let request = Request::from_bytes(&request).map_err(coded)?;
        Ok(request.issue(&key.map_err(coded)?, &manifest_id?, first_day).map_err(coded)?.into())
    })
}

/// Checks a reply and uncovers its tokens. Rejects with `bad_proof`.
#[napi(ts_return_type = "Promise<Array<DayTokens>>")]
pub fn finish_day_tokens(
    public_key: &[u8],
    manifest_id: &[u8],
    first_day: u32,
    state: &[u8],
    reply: &[u8],
) -> AsyncTask<Background<Vec<DayTokens>>> {
    let key = Element::from_bytes("token public key", public_key);
    let manifest_id = read_manifest_id(manifest_id);
    let (state, reply) = (Zeroizing::new(state.to_vec()), reply.to_vec());
    in_background(move || {
        let waiting = AwaitingTokens::from_bytes(&state).map_err(coded)?;
        let days = waiting.finish(key.map_err(coded)?, &manifest_id?, first_day, &reply);
        Ok((days.map_err(coded)?.into_iter())
            .map(|own| DayTokens {
                day: own.day,
                ballot: own.ballot.into(),
                fetch: own.fetch.into(),
            })
            .collect())
    })
}

/// Whether a token was issued under this key for this manifest, day and purpose (`ballot` or
/// `fetch`).
#[napi(catch_unwind)]
pub fn check_day_token(
    secret: &[u8],
    manifest_id: &[u8],
    day: u32,
    purpose: String,
    token: &[u8],
) -> Result<bool> {
    let key = SecretKey::from_bytes(secret).map_err(coded)?;
    let purpose = purpose.parse().map_err(coded)?;
    Ok(day::check(&key, &read_manifest_id(manifest_id)?, day, purpose, token))
}

pub(crate) fn read_manifest_id(bytes: &[u8]) -> Result<[u8; 32]> {
    codec::array("manifest id", bytes).copied().map_err(coded)
}
