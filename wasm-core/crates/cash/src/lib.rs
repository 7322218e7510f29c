//! Brands' offline cash (CWI report CS-R9323, 1993) over ristretto255.
//!
//! | Step | Parties | Module |
//! |---|---|---|
//! | Register I = u·G1 | wallet → bank | [`account`] |
//! | Withdraw a blind signature on A = s·(I + G2) | bank ↔ wallet | [`withdraw`] |
//! | Ask for money | payee → wallet | [`offer`] |
//! | Pay with one point on a line whose slope holds u | wallet → payee → bank | [`payment`] |
//! | Name whoever gave two points | bank → anyone | [`guilt`] |
//! | Reclaim an expired coin | wallet → bank | [`coin`] |
//!
//! Beyond Brands' scheme, keys carry a value and dates, a registration proves knowledge of u, one
//! challenge binds all the coins of a payment, and blinding comes from a seed that can be shown to
//! reclaim a coin. `docs/cash-protocol.md` has the formats. None of this has been audited.
//!
//! # What the caller must do
//!
//! - A bank keeps **at most one answerable [`withdraw::Nonce`] per account and key**, and refuses
//!   an identity that it has seen. Otherwise the ROS attack (ePrint 2020/945) forges coins.
//! - A wallet records that a coin is committed to an offer **before** it releases the payment.
//! - Dates and revocations are the caller's to check: this crate has no clock.

pub mod account;
pub mod coin;
mod error;
pub mod guilt;
pub mod key;
pub mod offer;
pub mod payment;
mod suite;
pub mod withdraw;

pub use error::CashError;

/// A hash that names a bank, a key, a coin, an offer or a payment; or an account's login key.
pub type Id = [u8; 32];

/// The first byte of every message and stored state.
const VERSION: u8 = 1;
