//! An operator and its cars.

use blindtab_toll::frame::Frame;
use blindtab_toll::gantry::{self, Hearing, Refusal};
use blindtab_toll::issue::{self, Request};
use blindtab_toll::{Cell, Holder, Key, Scheme, Suite, Terms, TollError, Verifier};
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, Odd};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use serde_json::Value;

/// The start of a slot in every scheme.
pub const NOON: u32 = 1_800_014_400;
pub const BRIDGE: (f64, f64) = (40.7061, -73.9969);
pub const SCHEMES: [Scheme; 3] = [Scheme::Spot, Scheme::Basic, Scheme::Timed];

pub fn unhex(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

pub fn holder(account: &str) -> Holder<'_> {
    Holder::new(&[7; 32], account).unwrap()
}

/// The cell that lies this many metres north of the bridge.
pub fn north(metres: f64) -> Cell {
    Cell::at(BRIDGE.0 + metres / 111_195.0, BRIDGE.1).unwrap()
}

pub fn residue(modulus: &[u8], number: &[u8]) -> BoxedMontyForm {
    let read = |bytes| BoxedUint::from_be_slice(bytes, 8 * modulus.len() as u32).unwrap();
    let params = BoxedMontyParams::new_vartime(Odd::new(read(modulus)).unwrap());
    BoxedMontyForm::new(read(number), &params)
}

/// RSA's private operation, which the product leaves to Node.
pub fn root(modulus: &[u8], exponent: &[u8], input: &[u8]) -> Vec<u8> {
    let exponent = BoxedUint::from_be_slice_vartime(exponent);
    residue(modulus, input).pow(&exponent).retrieve().to_be_bytes().into()
}

pub struct Operator {
    pub key: Key,
    /// For RSA, the private exponent.
    pub secret: Vec<u8>,
}

impl Operator {
    pub fn new(scheme: Scheme, suite: Suite) -> Self {
        Self::seeded(scheme, suite, 1)
    }

    pub fn seeded(scheme: Scheme, suite: Suite, seed: u64) -> Self {
        let (secret, public_key) = match suite.generate(&mut ChaCha20Rng::seed_from_u64(seed)) {
            Ok((secret, public_key)) => (secret.to_vec(), public_key),
            Err(_) => {
                let text = include_str!("../../../../vectors/toll-rsa-keys.json");
                let key = &serde_json::from_str::<Value>(text).unwrap()[suite.name()];
                (unhex(&key["d"]), unhex(&key["n"]))
            }
        };
        let (price_class, not_before, not_after) = ("car".into(), NOON - 3600, NOON + 3600);
        let terms =
            Terms { scheme, suite, public_key, price_class, price: 20_000, not_before, not_after };
        Self { key: Key::new(terms).unwrap(), secret }
    }

    pub fn verifier(&self) -> Verifier<'_> {
        Verifier::new(&self.key, Some(&self.secret)).unwrap()
    }

    pub fn reply(&self, account: &str, request: &[u8]) -> Result<Vec<u8>, TollError> {
        let request = Request::from_bytes(&self.key, account, request)?;
        if matches!(self.key.terms().suite, Suite::Voprf | Suite::Bls) {
            return request.sign(&self.secret, &mut ChaCha20Rng::seed_from_u64(2));
        }
        let (inputs, modulus) = (request.rsa_inputs()?, &self.key.terms().public_key);
        let roots: Vec<_> = inputs.iter().map(|input| root(modulus, &self.secret, input)).collect();
        issue::rsa_reply(&self.key, &inputs, &roots)
    }

    /// A car with `count` tokens, the first of them for the slot that starts at noon.
    pub fn car(&self, account: &'static str, count: usize) -> Car<'_> {
        let (holder, first) = (holder(account), self.key.terms().scheme.slot(NOON));
        let reply = self.reply(account, &issue::request(&self.key, &holder, first, count).unwrap());
        let proofs = issue::finish(&self.key, &holder, first, count, &reply.unwrap()).unwrap();
        Car { key: &self.key, holder, first, proofs }
    }

    /// The verdict of a gantry at this time and place.
    pub fn hear(&self, frame: &[u8], time: u32, cell: Cell) -> Result<Frame, Refusal> {
        let hearing = Hearing { frame, time, cell, price_class: "car" };
        gantry::check(&self.verifier(), &[hearing]).unwrap().remove(0)
    }
}

pub struct Car<'a> {
    pub key: &'a Key,
    pub holder: Holder<'static>,
    pub first: u32,
    pub proofs: Vec<Vec<u8>>,
}

impl Car<'_> {
    pub fn frame(&self, token: usize, time: u32, cell: Cell) -> Frame {
        let index = self.first + token as u32;
        Frame::new(self.key, &self.holder, index, &self.proofs[token], time, cell).unwrap()
    }

    pub fn refund(&self, tokens: impl IntoIterator<Item = usize>) -> Vec<Vec<u8>> {
        let held = |token: usize| (self.first + token as u32, self.proofs[token].as_slice());
        let held: Vec<_> = tokens.into_iter().map(held).collect();
        blindtab_toll::refund::items(self.key, &self.holder, &held).unwrap()
    }
}
