//! The toll protocol for Node and for browsers. `protocol/toll/core.ts` is the API on top.

pub mod issuer;
pub mod roadside;
pub mod wallet;

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, refusal, whole};
use blindtab_toll::{Key, Scheme, Terms, Verifier};
use zeroize::Zeroizing;

/// One entry of the key directory.
#[export]
pub struct TollKey {
    key: Key,
}

#[export]
impl TollKey {
    /// Throws `bad_key` for malformed terms.
    pub fn new(
        scheme: String,
        suite: String,
        public_key: &[u8],
        price_class: String,
        price: f64,
        not_before: f64,
        not_after: f64,
    ) -> Result<Self> {
        let terms = Terms {
            scheme: scheme.parse().map_err(coded)?,
            suite: suite.parse().map_err(coded)?,
            public_key: public_key.to_vec(),
            price_class,
            price: whole("a price", price)?,
            not_before: word("a key's first second", not_before)?,
            not_after: word("a key's expiry", not_after)?,
        };
        Ok(Self { key: Key::new(terms).map_err(coded)? })
    }

    /// The `kid`. Throws `bad_key` if the public key is not one of its suite's.
    pub fn checked_id(&self) -> Result<Uint8Array> {
        let terms = self.key.terms();
        terms.suite.check_public_key(&terms.public_key).map_err(coded)?;
        Ok(bytes(self.key.id()))
    }
}

/// The driving time that one token pays for.
#[export]
pub fn slot_seconds(scheme: String) -> Result<u32> {
    Ok(scheme.parse::<Scheme>().map_err(coded)?.slot_seconds())
}

/// JavaScript would wrap a number that does not fit, such as a time in milliseconds.
fn word(what: &str, number: f64) -> Result<u32> {
    u32::try_from(whole(what, number)?)
        .map_err(|_| refusal("bad_request", format!("{what} must be below 2^32, not {number}")))
}

fn second(time: f64) -> Result<u32> {
    word("a time in Unix seconds", time.floor())
}

fn owned(list: &[Uint8Array]) -> Vec<Vec<u8>> {
    list.iter().map(|item| item.to_vec()).collect()
}

fn verifier(key: &TollKey, secret: Option<Uint8Array>) -> Result<Verifier<'_>> {
    let secret = secret.map(|secret| Zeroizing::new(secret.to_vec()));
    Verifier::new(&key.key, secret.as_ref().map(|secret| secret.as_slice())).map_err(coded)
}
