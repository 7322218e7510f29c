use blindtab_group::sha256;
use serde_json::{Value, json};
use zeroize::Zeroizing;

use super::*;
use crate::client::request::encrypt_choices;
use crate::ring::{N, PLAIN, Q0};
use crate::server::records::Plaintexts;
use crate::server::{build, rns};
use crate::xof::Role;

/// One empty block of 128 by 128 with a zero seed; `s = X`, no errors, and one choice. Two other
/// programs, written apart from this one, gave these values.
#[test]
fn the_smallest_case_gives_the_known_answers() {
    let params = params(128, 128, 1);
    let constant_term = |mut poly: rns::Poly| {
        Q0.inverse(&mut poly);
        poly[0]
    };
    assert_eq!(constant_term(rns::public::<1>(Role::BabyKey, 0)[0]), 511_148_595);
    assert_eq!(constant_term(build::baby_steps(&params, 0).unwrap().0[63][0]), 355_414_064);
    let mut m = rns::ZERO;
    Plaintexts::new(&params, &vec![None; N], 0, &[0; 32]).unwrap().column(1, &mut m);
    assert_eq!(PLAIN.centre(m[0]), -257_687);

    let secret = Secret(Zeroizing::new((0..N).map(|i| i32::from(i == 1)).collect()));
    let choices: Vec<_> = (0..32).map(|shard| if shard == 17 { 5 } else { -1 }).collect();
    let body = encrypt_choices(&params, &choices, &secret, &mut || Zeroizing::new(vec![0; N]));
    let group = Group::build(&params, 0, &[0; 32], &[]).unwrap();
    let answer = group.answer(&[&[&[1], &CATALOG_HASH[..], &body].concat()]).unwrap().concat();

    let prefixes = [group.mask(), &body, &answer].map(|bytes| hex::encode(&sha256(bytes)[..4]));
    assert_eq!(prefixes, ["4eef7991", "5e8ab246", "d5cdc1e9"]);
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(sha256(bytes))
}

/// The catalog that the vector file describes, for one of its shapes.
fn frozen_catalog(case: &Value) -> Catalog {
    let number = |name| case["params"][name].as_u64().unwrap() as u32;
    let params = params(number("shardSize"), number("symbols"), number("blocks"));
    Catalog::new(params, |shard, index| {
        let length = (131 * shard + 17 * index) % (params.record_bytes() + 1);
        Some(integers::shake(format!("record {shard} {index}").as_bytes(), length))
    })
}

#[test]
fn the_frozen_vectors_hold() {
    let file: Value = serde_json::from_str(include_str!("../../../../vectors/pir.json")).unwrap();
    for case in file["server"].as_array().unwrap() {
        let catalog = frozen_catalog(case);
        let mut request = integers::shake(b"request", catalog.params.request_bytes());
        request.iter_mut().for_each(|byte| *byte &= 0x55);
        request[0] = 1;
        let found = json!({
            "params": case["params"],
            "seeds": hex::encode(&catalog.seeds),
            "masksSha256": digest(&catalog.masks),
            "answerSha256": digest(&catalog.answer(&request)),
        });
        assert_eq!(found, *case);
    }

    let case = &file["device"];
    let catalog = frozen_catalog(case);
    let choices: Vec<i32> = serde_json::from_value(case["choices"].clone()).unwrap();
    let (request, secret) = catalog.ask(&choices, 1);
    let answer = catalog.answer(&request);
    let records = catalog.open(&secret, &choices, &answer);
    let found = json!({
        "params": case["params"],
        "seeds": hex::encode(&catalog.seeds),
        "choices": choices,
        "secret": hex::encode(secret.to_bytes()),
        "requestSha256": digest(&request),
        "answer": hex::encode(answer),
        "recordsSha256": records.iter().map(|record| record.as_deref().map(digest)).collect::<Vec<_>>(),
    });
    assert_eq!(found, *case);
}
