//! The core as a native addon for Node. It only converts bytes and errors.

pub mod ballot;
pub mod noise;
pub mod pir;
pub mod token;
pub mod trustee;
pub mod vault;
