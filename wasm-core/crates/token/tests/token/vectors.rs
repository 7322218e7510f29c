//! Frozen bytes of one issue of day tokens. The tests of WASM and the addon read the same file.

use blindtab_token::SecretKey;
use blindtab_token::day::{AwaitingTokens, DayTokens, Request};
use serde_json::{Value, json};

use crate::rng;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/day-tokens.json");

#[test]
fn two_days_of_tokens_give_the_frozen_bytes() {
    let (manifest_id, first_day) = ([7; 32], 20_000);
    let key = SecretKey::generate(&mut rng(1));
    let waiting = AwaitingTokens::new(2, &mut rng(2)).unwrap();
    let (state, request) = (waiting.to_bytes(), waiting.request());
    let reply =
        Request::from_bytes(&request).unwrap().issue(&key, &manifest_id, first_day).unwrap();
    let tokens = waiting.finish(key.public_key(), &manifest_id, first_day, &reply).unwrap();

    let tokens = tokens.into_iter().map(|DayTokens { day, ballot, fetch }| {
        json!({ "day": day, "ballot": hex::encode(ballot), "fetch": hex::encode(fetch) })
    });
    let vector = json!({
        "secret": hex::encode(key.as_bytes()),
        "publicKey": hex::encode(key.public_key().as_bytes()),
        "manifestId": hex::encode(manifest_id),
        "firstDay": first_day,
        "state": hex::encode(state),
        "request": hex::encode(request),
        "reply": hex::encode(reply),
        "tokens": tokens.collect::<Value>(),
    });
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(PATH, format!("{vector:#}\n")).unwrap();
    }
    let frozen = std::fs::read_to_string(PATH).unwrap();
    assert_eq!(vector, serde_json::from_str::<Value>(&frozen).unwrap());
}
