//! Frozen bytes of each suite and each scheme. The tests of WASM and the addon read the same file.

use blindtab_toll::{Scheme, Suite, issue};
use serde_json::{Value, json};

use crate::support::{BRIDGE, NOON, Operator, north};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/toll.json");

fn vector((scheme, suite): (Scheme, Suite)) -> Value {
    let operator = Operator::new(scheme, suite);
    let (car, terms) = (operator.car("A", 2), operator.key.terms());
    let request = issue::request(&operator.key, &car.holder, car.first, 2).unwrap();
    let frame = car.frame(0, NOON + 5, north(0.0));
    let list = |items: &[Vec<u8>]| items.iter().map(hex::encode).collect::<Value>();
    json!({
        "key": {
            "scheme": scheme.name(),
            "suite": suite.name(),
            "publicKey": hex::encode(&terms.public_key),
            "priceClass": terms.price_class,
            "price": terms.price,
            "notBefore": terms.not_before,
            "notAfter": terms.not_after,
        },
        "secret": matches!(suite, Suite::Voprf | Suite::Bls).then(|| hex::encode(&operator.secret)),
        "kid": hex::encode(operator.key.id()),
        "seed": hex::encode([7; 32]),
        "account": "A",
        "first": car.first,
        "request": hex::encode(&request),
        "reply": hex::encode(operator.reply("A", &request).unwrap()),
        "proofs": list(&car.proofs),
        "time": frame.time(),
        "position": { "lat": BRIDGE.0, "lon": BRIDGE.1 },
        "id": hex::encode(frame.id()),
        "frame": hex::encode(frame.to_bytes()),
        "packed": hex::encode(frame.pack()),
        "refund": list(&car.refund([0, 1])),
    })
}

#[test]
fn each_suite_gives_the_frozen_bytes() {
    let cases = [
        (Scheme::Timed, Suite::Voprf),
        (Scheme::Spot, Suite::Voprf),
        (Scheme::Basic, Suite::Bls),
        (Scheme::Spot, Suite::Rsa2048),
        (Scheme::Timed, Suite::Rsa3072),
    ];
    let vectors: Value = cases.into_iter().map(vector).collect();
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(PATH, format!("{vectors:#}\n")).unwrap();
    }
    let frozen = std::fs::read_to_string(PATH).unwrap();
    assert_eq!(vectors, serde_json::from_str::<Value>(&frozen).unwrap());
}
