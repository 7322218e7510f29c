//! The bank's keys.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, refusal, rng};
use blindtab_cash::key::{PublicKey, SecretKey, Terms};

use crate::{array, run};

/// What a published key says.
#[export(object)]
pub struct KeyTerms {
    /// The hash of the key and these terms.
    pub kid: Uint8Array,
    /// In cents.
    pub value: u32,
    /// An ISO 4217 code.
    pub currency: String,
    /// The first day with no withdrawals.
    pub withdraw_end: u32,
    /// The first day with no payments.
    pub pay_end: u32,
    /// The first day with no deposits.
    pub deposit_end: u32,
    /// The first day with no reclaims.
    pub reclaim_end: u32,
}

/// A new x.
#[export]
pub fn new_key_secret() -> Uint8Array {
    bytes(SecretKey::generate(&mut rng()).as_bytes())
}

/// The key to publish. `ends` holds its four dates, in order.
#[export]
pub fn make_key(secret: &[u8], value: u32, currency: String, ends: &[u32]) -> Result<Uint8Array> {
    let currency = array("the currency", currency.as_bytes())?;
    let ends = ends.try_into().map_err(|_| refusal("bad_length", "a key has 4 dates".into()))?;
    let key = run(|| SecretKey::from_bytes(secret)?.public_key(Terms { value, currency, ends }))?;
    Ok(bytes(key.to_bytes()))
}

/// Checks a published key.
#[export]
pub fn read_key(key: &[u8]) -> Result<KeyTerms> {
    let key = PublicKey::from_bytes(key).map_err(coded)?;
    let Terms { value, currency, ends: [withdraw_end, pay_end, deposit_end, reclaim_end] } =
        key.terms();
    let (kid, currency) = (bytes(key.id()), String::from_utf8_lossy(&currency).into_owned());
    Ok(KeyTerms { kid, value, currency, withdraw_end, pay_end, deposit_end, reclaim_end })
}
