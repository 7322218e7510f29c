//! Accounts.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, rng};
use blindtab_cash::account::{Account, Registration};

use crate::array;

/// The public side of an account.
#[export(object)]
pub struct Registered {
    /// The bank that the registration is for.
    pub bank: Uint8Array,
    /// The login key.
    pub account: Uint8Array,
    /// I.
    pub identity: Uint8Array,
}

/// The one secret of a new account.
#[export]
pub fn new_account_secret() -> Uint8Array {
    bytes(Account::generate(&mut rng()).as_bytes())
}

/// The account's signing key, for `sign` and `signingPublicKey`.
#[export]
pub fn login_secret(secret: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(Account::from_bytes(secret).map_err(coded)?.login_key().as_bytes()))
}

/// The account's I.
#[export]
pub fn account_identity(secret: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(Account::from_bytes(secret).map_err(coded)?.identity()))
}

/// Asks `bank` to open the account.
#[export]
pub fn make_registration(secret: &[u8], bank: &[u8]) -> Result<Uint8Array> {
    let account = Account::from_bytes(secret).map_err(coded)?;
    Ok(bytes(account.register(&array("the bank's id", bank)?, &mut rng())))
}

/// Checks a registration's signature and proof.
#[export]
pub fn check_registration(registration: &[u8]) -> Result<Registered> {
    let Registration { bank, account, identity, .. } =
        Registration::verify(registration).map_err(coded)?;
    Ok(Registered { bank: bytes(bank), account: bytes(account), identity: bytes(identity) })
}
