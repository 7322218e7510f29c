//! Tests of the token crate through its public interface.
#![allow(clippy::unwrap_used)]

mod day;
mod modes;
mod rfc;
mod vectors;

use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}
