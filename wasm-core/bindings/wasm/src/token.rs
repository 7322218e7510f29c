//! The device's side of day tokens.

use blindtab_bridge::{Failure, object, rng};
use blindtab_group::codec;
use blindtab_token::Element;
use blindtab_token::day::AwaitingTokens;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

/// Asks for a ballot token and a fetch token for each of 1 to 31 days. Store `state` before
/// sending `request`.
#[wasm_bindgen(
    js_name = requestDayTokens,
    unchecked_return_type = "{ state: Uint8Array; request: Uint8Array }"
)]
pub fn request_day_tokens(days: u32) -> Result<JsValue, Failure> {
    let waiting = AwaitingTokens::new(days as usize, &mut rng())?;
    Ok(object(&[("state", bytes(&waiting.to_bytes())), ("request", bytes(&waiting.request()))]))
}

/// Checks a reply and uncovers its tokens. Throws `bad_proof`.
#[wasm_bindgen(
    js_name = finishDayTokens,
    unchecked_return_type = "{ day: number; ballot: Uint8Array; fetch: Uint8Array }[]"
)]
pub fn finish_day_tokens(
    public_key: &[u8],
    manifest_id: &[u8],
    first_day: u32,
    state: Vec<u8>,
    reply: &[u8],
) -> Result<Vec<JsValue>, Failure> {
    let waiting = AwaitingTokens::from_bytes(&zeroize::Zeroizing::new(state))?;
    let key = Element::from_bytes("token public key", public_key)?;
    let days = waiting.finish(key, codec::array("manifest id", manifest_id)?, first_day, reply)?;
    Ok((days.iter())
        .map(|own| {
            let (ballot, fetch) = (bytes(&own.ballot), bytes(&own.fetch));
            object(&[("day", own.day.into()), ("ballot", ballot), ("fetch", fetch)])
        })
        .collect())
}

fn bytes(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}
