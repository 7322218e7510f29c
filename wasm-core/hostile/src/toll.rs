//! Issue, frames and refunds, in each suite.

use blindtab_toll::frame::{self, Frame};
use blindtab_toll::gantry::{self, Hearing};
use blindtab_toll::issue::{self, Request};
use blindtab_toll::refund::{self, Item};
use blindtab_toll::{Cell, Holder, Key, Terms, Verifier, conflict};
use serde_json::Value;

use crate::{Target, bytes, honest, keep, number, rng, text, vectors};

pub fn targets() -> Vec<Target> {
    let cases = vectors("toll").as_array().expect("the vectors are a list");
    cases.iter().flat_map(suite).collect()
}

fn suite(case: &'static Value) -> Vec<Target> {
    let given = &case["key"];
    let price_class = text(&given["priceClass"]);
    let key = keep(honest(Key::new(Terms {
        scheme: honest(text(&given["scheme"]).parse()),
        suite: honest(text(&given["suite"]).parse()),
        public_key: bytes(&given["publicKey"]).to_vec(),
        price_class: price_class.into(),
        price: number(&given["price"]) as u64,
        not_before: number(&given["notBefore"]) as u32,
        not_after: number(&given["notAfter"]) as u32,
    })));
    let (account, first) = (text(&case["account"]), number(&case["first"]) as u32);
    let secret = case["secret"].is_string().then(|| bytes(&case["secret"]));
    let verifier = keep(honest(Verifier::new(key, secret)));
    let holder = honest(Holder::new(bytes(&case["seed"]), account));
    let sent = keep(honest(Frame::from_bytes(key, bytes(&case["frame"]))));
    let cell = honest(Cell::at(number(&case["position"]["lat"]), number(&case["position"]["lon"])));
    let name = |message| format!("{}-{}-{message}", text(&given["scheme"]), text(&given["suite"]));

    vec![
        Target::new(&name("key"), &key.terms().public_key, |input| {
            let _ = Key::new(Terms { public_key: input.to_vec(), ..key.terms().clone() });
            key.terms().suite.check_public_key(input).is_ok()
        }),
        Target::new(&name("request"), bytes(&case["request"]), move |input| {
            let _ = issue::count(key, input);
            Request::from_bytes(key, account, input).is_ok_and(|request| {
                request.rsa_inputs().is_ok()
                    || secret.is_some_and(|secret| request.sign(secret, &mut rng()).is_ok())
            })
        }),
        Target::new(&name("reply"), bytes(&case["reply"]), move |input| {
            issue::finish(key, &holder, first, 2, input).is_ok()
        })
        .strict(),
        Target::new(&name("frame"), bytes(&case["frame"]), move |input| {
            let _ = frame::key_id(input);
            let _ = Frame::from_bytes(key, input).map(|read| conflict::check_evidence(sent, &read));
            let hearing = Hearing { frame: input, time: sent.time(), cell, price_class };
            gantry::check(verifier, &[hearing]).is_ok_and(|verdicts| verdicts[0].is_ok())
        })
        .strict(),
        Target::new(&name("packed"), bytes(&case["packed"]), |input| {
            sent.unpack_earlier(key, input).is_ok_and(|frame| frame.is_some())
        }),
        Target::new(&name("refund"), bytes(&case["refund"][0]), move |input| {
            Item::from_bytes(key, account, input)
                .is_ok_and(|item| refund::check(verifier, &[item]).is_ok_and(|valid| valid[0]))
        })
        .strict(),
    ]
}
