//! The device's half of the ad protocols, for browsers. It only converts bytes and errors.

mod bridge;

pub mod ballot;
pub mod pir;
pub mod signature;
pub mod token;
