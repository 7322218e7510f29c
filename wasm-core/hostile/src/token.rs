//! Each step of an issue of day tokens.

use blindtab_token::SecretKey;
use blindtab_token::day::{self, AwaitingTokens, Purpose, Request};

use crate::{Target, array, bytes, honest, keep, number, vectors};

pub fn targets() -> Vec<Target> {
    let file = vectors("day-tokens");
    let [secret, state, reply] = ["secret", "state", "reply"].map(|name| bytes(&file[name]));
    let key = keep(honest(SecretKey::from_bytes(secret)));
    let (manifest, first_day) = (array(&file["manifestId"]), number(&file["firstDay"]) as u32);
    let finishes = move |state: &[u8], reply: &[u8]| {
        AwaitingTokens::from_bytes(state).is_ok_and(|waiting| {
            waiting.finish(key.public_key(), &manifest, first_day, reply).is_ok()
        })
    };

    vec![
        Target::new("key", secret, |input| SecretKey::from_bytes(input).is_ok()),
        Target::new("request", bytes(&file["request"]), move |input| {
            Request::from_bytes(input)
                .is_ok_and(|read| read.issue(key, &manifest, first_day).is_ok())
        }),
        Target::new("reply", reply, move |input| finishes(state, input)).strict(),
        Target::new("state", state, move |input| finishes(input, reply)),
        Target::new("token", bytes(&file["tokens"][0]["ballot"]), move |input| {
            day::check(key, &manifest, first_day, Purpose::Ballot, input)
        })
        .strict(),
    ]
}
