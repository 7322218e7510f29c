//! Every parser of the core, each with one good input and the work that follows its parsing.
//!
//! No input may panic, and where a proof or a signature covers a message, no other bytes may pass
//! for it. This crate's tests try seeded damage; `wasm-core/fuzz` gives the same targets to libFuzzer.

mod attest;
mod ballot;
mod cash;
#[cfg(test)]
mod damage;
mod group;
mod pir;
mod ride;
mod token;
mod toll;
mod trustee;

use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use serde_json::Value;

/// Makes a system's targets.
pub type System = fn() -> Vec<Target>;

/// Each system, by name.
pub const SYSTEMS: &[(&str, System)] = &[
    ("attest", attest::targets),
    ("ballot", ballot::targets),
    ("cash", cash::targets),
    ("group", group::targets),
    ("pir", pir::targets),
    ("ride", ride::targets),
    ("token", token::targets),
    ("toll", toll::targets),
    ("trustee", trustee::targets),
];

/// Whether some bytes were accepted.
type Reader = Box<dyn Fn(&[u8]) -> bool + Send + Sync>;

/// One parser.
pub struct Target {
    /// Unique in its system.
    pub name: String,
    /// An input that it accepts.
    pub good: Vec<u8>,
    accepts: Reader,
    is_strict: bool,
}

impl Target {
    fn new(
        name: &str,
        good: &[u8],
        accepts: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
    ) -> Self {
        let accepts = Box::new(accepts);
        Self { name: name.into(), good: good.to_vec(), accepts, is_strict: false }
    }

    /// Without a secret, nobody can make a second input that this target accepts.
    fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// Returns whether the input was accepted.
    ///
    /// # Panics
    /// If the parser does, if it refuses the good input, or if a strict one accepts another.
    pub fn run(&self, input: &[u8]) -> bool {
        let (accepted, is_good) = ((self.accepts)(input), input == self.good);
        assert!(accepted || !is_good, "{} refuses its good input", self.name);
        let is_forged = self.is_strict && accepted && !is_good;
        assert!(!is_forged, "{} accepts a forgery", self.name);
        accepted
    }
}

/// The same every time, so that a failure repeats.
fn rng() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(1)
}

/// Keeps a value for the life of the process, so that any number of targets can borrow it.
fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// The contents of a file in `wasm-core/vectors`.
fn vectors(name: &str) -> &'static Value {
    let path = format!("{}/../vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read(path).expect("the vectors exist");
    keep(serde_json::from_slice(&text).expect("the vectors are JSON"))
}

fn text(value: &Value) -> &str {
    value.as_str().expect("the vector has this text")
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("the vector has this number")
}

fn bytes(value: &Value) -> &'static [u8] {
    hex::decode(text(value)).expect("the vector's bytes are in hex").leak()
}

fn array<const N: usize>(value: &Value) -> [u8; N] {
    bytes(value).try_into().expect("the vector's bytes have this length")
}

/// What an honest party's step gives.
fn honest<T, E: std::fmt::Debug>(outcome: Result<T, E>) -> T {
    outcome.expect("an honest step succeeds")
}
