//! Offline cash for Node and for browsers. This crate only converts bytes and errors.

pub mod account;
pub mod key;
pub mod payment;
pub mod withdraw;

use blindtab_bridge::{Result, coded, refusal};
use blindtab_cash::CashError;

/// Copies a field of fixed length.
fn array<const N: usize>(what: &str, bytes: &[u8]) -> Result<[u8; N]> {
    let wrong = || refusal("bad_length", format!("{what} has {} bytes; it needs {N}", bytes.len()));
    bytes.try_into().map_err(|_| wrong())
}

/// Runs steps of the protocol, and carries their error across.
fn run<T>(steps: impl FnOnce() -> std::result::Result<T, CashError>) -> Result<T> {
    steps().map_err(coded)
}
