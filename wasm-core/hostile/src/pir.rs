//! Requests, as the PIR server reads them, and all that a device decodes.

use blindtab_pir::{Group, Params, Record, Secret, check_request, decode, request};

use crate::{Target, honest, keep, rng};

const SEED: [u8; 32] = [3; 32];
const CHOICES: [i32; 32] = [5; 32];

pub fn targets() -> Vec<Target> {
    let params = keep(honest(Params::new(128, 128, 1)));
    let record = Record { shard: 0, index: 5, bytes: b"a creative" };
    let group = keep(honest(Group::build(params, 0, &SEED, &[record])));
    let (asked, secret) = honest(request(params, &[7; 32], &CHOICES, &mut rng()));
    let (secret, mask) = (keep(secret), group.mask());
    let answer = keep(honest(group.answer(&[&asked])).concat());

    vec![
        Target::new("request", &asked, |input| {
            let is_answered = group.answer(&[input]).is_ok();
            // The server spends a token on this check alone, and answers requests in batches.
            assert_eq!(check_request(params, input).is_ok(), is_answered);
            is_answered
        }),
        Target::new("answer", answer, |input| {
            decode(params, secret, &CHOICES, &SEED, mask, input).is_ok()
        }),
        Target::new("mask", mask, |input| {
            decode(params, secret, &CHOICES, &SEED, input, answer).is_ok()
        }),
        Target::new("secret", &secret.to_bytes(), |input| {
            Secret::from_bytes(input)
                .is_ok_and(|secret| decode(params, &secret, &CHOICES, &SEED, mask, answer).is_ok())
        }),
        Target::new("params", [128, 128, 1].map(u32::to_le_bytes).as_flattened(), |input| {
            let Ok(words) = <&[[u8; 4]; 3]>::try_from(input.as_chunks().0) else { return false };
            let [a, b, c] = words.map(u32::from_le_bytes);
            let sizes = |p: Params| p.request_bytes() + p.answer_bytes() + p.mask_bytes();
            let _ = Params::plan(a, b, c).map(sizes);
            Params::new(a, b, c).map(sizes).is_ok()
        }),
    ]
}
