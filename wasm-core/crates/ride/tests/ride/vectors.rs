//! Frozen bytes of a city, a match in each mode, passes and a channel. The tests of WASM and the
//! addon read the same files.

use blindtab_group::sha256;
use blindtab_ride::channel::{Accepted, Offered};
use blindtab_ride::map::{self, City};
use blindtab_ride::matching::{Mode, PLAIN_MODULUS, SLOTS, parameters};
use blindtab_ride::pass::{self, Pending, Role, Terms};
use blindtab_token::SecretKey;
use fhe_math::ntt::NttOperator;
use fhe_math::zq::Modulus;
use hex::encode;
use serde_json::{Value, json};

use crate::cheating::values_after;
use crate::rng;
use crate::world::Round;

fn frozen(name: &str, fresh: &[u8]) -> Vec<u8> {
    let path = format!("{}/../../vectors/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(&path, fresh).unwrap();
    }
    std::fs::read(path).unwrap()
}

fn one_match(city: &City, mode: Mode) -> Value {
    let round = Round::new(city, mode, 40, &[41, 300, 500]);
    let answer = round.answer(&round.seats());
    if mode == Mode::S3 {
        assert!(answer == frozen("ride-s3-answer.bin", &answer));
    }
    let candidates = round.pick(&round.seats()).candidates.into_iter().map(|found| {
        let (cell, reply) = &round.drivers[&found.seat];
        json!({
            "seat": found.seat,
            "cell": cell,
            "millimetres": (1000.0 * found.metres).round() as u32,
            "claim": encode(found.claim),
            "opening": encode(&reply.opening),
            "replySha256": encode(sha256(&reply.bytes)),
        })
    });
    json!({
        "secret": encode(round.rider.to_bytes()),
        "requestSha256": encode(sha256(&round.request)),
        "answerSha256": encode(sha256(&answer)),
        "answer": (mode == Mode::Table).then(|| encode(&answer)),
        "candidates": candidates.collect::<Value>(),
    })
}

fn passes() -> Value {
    let (key, terms) =
        (SecretKey::generate(&mut rng(1)), Terms { role: Role::Driver, day: 20_000, band: 2 });
    let (pending, request) = Pending::request(2, &mut rng(2)).unwrap();
    let (state, response) =
        (pending.to_bytes(), pass::issue(&key, terms, &request, &mut rng(3)).unwrap());
    let passes = pending.finish(key.public_key(), terms, &response).unwrap().into_iter();
    json!({
        "secretKey": encode(key.as_bytes()),
        "role": "driver",
        "day": terms.day,
        "band": terms.band,
        "state": encode(state),
        "request": encode(request),
        "response": encode(response),
        "passes": passes
            .map(|pass| json!({ "publicKey": encode(pass.key.public_key()), "token": encode(pass.token) }))
            .collect::<Value>(),
    })
}

fn channel() -> Value {
    let (offered, commitment) = Offered::new(&mut rng(1));
    let (accepted, driver_key) = Accepted::new(&commitment, &mut rng(2)).unwrap();
    let secrets = [offered.to_bytes(), accepted.to_bytes()].map(encode);
    let (rider, rider_key) = offered.reveal(&driver_key, b"context").unwrap();
    json!({
        "context": encode(b"context"),
        "riderSecret": secrets[0],
        "driverSecret": secrets[1],
        "commitment": encode(commitment),
        "driverKey": encode(driver_key),
        "riderKey": encode(rider_key),
        "transcript": encode(rider.transcript()),
        "code": rider.proximity_code(),
        "counter": 5,
        "message": encode(b"pickup"),
        "sealed": encode(rider.seal(5, b"pickup", &mut rng(3)).unwrap()),
    })
}

/// The root ψ of each modulus, after checking that value i of the polynomial x is ψ^(2·rev(i) + 1).
fn roots() -> Vec<u64> {
    let moduli = parameters().moduli().iter().chain(&[PLAIN_MODULUS]);
    (moduli.map(|&q| Modulus::new(q).unwrap()))
        .map(|q| {
            let mut values = vec![0; SLOTS];
            values[1] = 1;
            NttOperator::new(&q, SLOTS).unwrap().forward(&mut values);
            let power = |at: u64| q.pow(values[0], 2 * (at.reverse_bits() >> 52) + 1);
            assert!((0..).zip(&values).all(|(at, &value)| value == power(at)));
            values[0]
        })
        .collect()
}

#[test]
fn slots_are_in_the_documented_order() {
    let (t, roots) = (Modulus::new(PLAIN_MODULUS).unwrap(), roots());
    let powers = std::iter::successors(Some(1), |power| Some(power * 3 % 8192)).take(SLOTS / 2);
    let exponents = powers.clone().chain(powers.map(|power| 8192 - power));
    let slots_of_x: Vec<_> = exponents.map(|exponent| t.pow(roots[2], exponent)).collect();
    let values = values_after(1, &slots_of_x, |c, plain| c * plain);
    assert_eq!([values[0], values[SLOTS]], roots[..2]);
}

#[test]
fn a_ride_gives_the_frozen_bytes() {
    let city = map::generate(1);
    let route = city.route(41, 300).unwrap();
    let matches = Mode::ALL.map(|mode| (mode.name(), one_match(&city, mode)));
    let vector = json!({
        "city": { "seed": 1, "sha256": encode(city.hash()), "route": route.junctions, "metres": route.metres },
        "moduli": parameters().moduli().iter().map(u64::to_string).collect::<Value>(),
        "roots": roots().iter().map(u64::to_string).collect::<Value>(),
        "matches": Value::from_iter(matches),
        "passes": passes(),
        "channel": channel(),
    });
    let file = frozen("ride.json", format!("{vector:#}\n").as_bytes());
    assert_eq!(vector, serde_json::from_slice::<Value>(&file).unwrap());
}
