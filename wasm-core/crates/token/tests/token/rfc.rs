//! The vectors of RFC 9497, appendix A.1.

use std::collections::VecDeque;
use std::convert::Infallible;

use blindtab_token::{Blind, Element, SecretKey, poprf, voprf};
use rand_core::{TryCryptoRng, TryRng, utils};
use serde_json::Value;
use zeroize::Zeroizing;

const PATH: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../../../shared/data/mobility/rfc9497_ristretto255_vectors.json"
);

/// Yields a vector's scalars where the code draws random ones.
struct Scripted(VecDeque<Vec<u8>>);

impl TryRng for Scripted {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.fill(0);
        out[..32].copy_from_slice(&self.0.pop_front().unwrap());
        Ok(())
    }
}

impl TryCryptoRng for Scripted {}

fn list(value: &Value) -> Vec<Vec<u8>> {
    value.as_str().unwrap().split(',').map(|item| hex::decode(item).unwrap()).collect()
}

fn check_mode(mode: u64) {
    let Ok(text) = std::fs::read_to_string(PATH) else {
        return eprintln!("skipped: the vectors of RFC 9497 are not at {PATH}");
    };
    let suites: Vec<Value> = serde_json::from_str(&text).unwrap();
    let suite = suites.iter().find(|suite| suite["mode"] == mode).unwrap();
    let key = SecretKey::from_bytes(&list(&suite["skSm"])[0]).unwrap();
    assert_eq!(key.public_key().as_bytes()[..], list(&suite["pkSm"])[0]);

    let vectors = suite["vectors"].as_array().unwrap();
    assert_eq!(vectors.len(), 3);
    vectors.iter().for_each(|vector| check_vector(&key, vector));
}

fn check_vector(key: &SecretKey, vector: &Value) {
    let info = vector.get("Info").map(|info| list(info).concat());
    let inputs = list(&vector["Input"]);
    let rng = &mut Scripted([list(&vector["Blind"]), list(&vector["Proof"]["r"])].concat().into());

    let blinds = match info {
        None => voprf::blind(&inputs, rng).unwrap(),
        Some(_) => poprf::blind(&inputs, rng).unwrap(),
    };
    let blinded: Vec<Element> = blinds.iter().map(Blind::element).collect();
    let sent: Vec<_> = blinded.iter().map(|element| element.as_bytes().to_vec()).collect();
    assert_eq!(sent, list(&vector["BlindedElement"]));

    let evaluation = match &info {
        None => voprf::blind_evaluate(key, &blinded, rng).unwrap(),
        Some(info) => poprf::blind_evaluate(key, info, &blinded, rng).unwrap(),
    };
    let mut reply = Vec::new();
    evaluation.write(&mut reply);
    let expected = [list(&vector["EvaluationElement"]), list(&vector["Proof"]["proof"])];
    assert_eq!(reply, expected.concat().concat());

    let outputs = match &info {
        None => voprf::finalize(key.public_key(), &blinds, &evaluation).unwrap(),
        Some(info) => poprf::finalize(key.public_key(), info, &blinds, &evaluation).unwrap(),
    };
    assert_eq!(outputs.as_flattened(), list(&vector["Output"]).concat());

    if info.is_none() {
        assert_eq!(voprf::evaluate_batch(key, &inputs).unwrap(), outputs);
        let wide = |i: usize| [&list(&vector["Blind"])[i][..], &[0; 32]].concat().try_into();
        let derived = voprf::blind_with(&inputs, |i| Zeroizing::new(wide(i).unwrap())).unwrap();
        assert_eq!(derived.iter().map(Blind::element).collect::<Vec<_>>(), blinded);
    }

    for (input, output) in inputs.iter().zip(outputs) {
        let direct = match &info {
            None => voprf::evaluate(key, input),
            Some(info) => poprf::evaluate(key, info, input),
        };
        assert_eq!(direct, Ok(output));
    }
}

#[test]
fn voprf_matches_the_rfc() {
    check_mode(1);
}

#[test]
fn poprf_matches_the_rfc() {
    check_mode(2);
}
