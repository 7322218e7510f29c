//! Private information retrieval for creatives, from ring learning with errors.
//!
//! A catalog is dealt into public shards. A device asks for at most one record of each with
//! [`request`]. The server holds the catalog as independent [`Group`]s; each answers in one pass
//! over its memory and keeps nothing about the device. [`decode`] opens the answer.
//!
//! A ciphertext `(a, b)` has the phase `b + a·s`. Every `a` that a device uses is a public
//! constant, so the `a` half of the server's whole computation is done once, when a group is built,
//! and published as the group's mask. Requests and answers carry `b` halves alone, and the secret
//! `s` is new each time.
//!
//! `docs/delivery.md` specifies the protocol and gives the letters used here. Neither the
//! composition nor this code has been audited.

mod client;
mod error;
mod lanes;
mod params;
mod ring;
#[cfg(not(target_family = "wasm"))]
mod server;
#[cfg(test)]
mod tests;
mod wire;
mod xof;

pub use client::{Secret, decode, request};
pub use error::PirError;
pub use params::Params;
#[cfg(not(target_family = "wasm"))]
pub use server::{Group, Kernel, Record, mask};
pub use wire::check_request;
