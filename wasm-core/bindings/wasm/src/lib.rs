//! The device's half of the ad protocols, for browsers. It only converts bytes and errors.

#![cfg(target_arch = "wasm32")]

pub mod ballot;
pub mod pir;
pub mod token;
