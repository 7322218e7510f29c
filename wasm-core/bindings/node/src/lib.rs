//! The core as a native addon for Node. It only converts bytes and errors.

mod bridge;

pub mod ballot;
pub mod noise;
pub mod pir;
pub mod signature;
pub mod token;
pub mod trustee;
pub mod vault;
