//! Attestation for JavaScript. Keys and lists are objects, as they are costly to read; all else
//! crosses as bytes.

pub mod issuer;
pub mod vehicle;
pub mod verifier;

use blindtab_bridge::{Result, coded, export};

/// One value of the self-test.
#[export(object)]
pub struct KnownAnswer {
    /// Its name in `vectors/attest.json`.
    pub name: String,
    /// What this build computes.
    pub value: String,
}

/// Runs the whole protocol from a fixed seed.
#[export]
pub fn known_answers() -> Result<Vec<KnownAnswer>> {
    let answers = blindtab_attest::known_answers().map_err(coded)?;
    Ok(answers.into_iter().map(|(name, value)| KnownAnswer { name: name.into(), value }).collect())
}
