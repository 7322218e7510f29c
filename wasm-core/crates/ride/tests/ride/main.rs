//! Tests of the ride crate through its public interface. The oracle is plaintext computation.
#![allow(clippy::unwrap_used)]

mod attacks;
mod channel;
mod cheating;
mod formats;
mod limits;
mod maps;
mod modes;
mod passes;
mod vectors;
mod world;

use blindtab_group::Coded;
use blindtab_ride::RideError;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

fn is_full() -> bool {
    std::env::var_os("BLINDTAB_FULL").is_some()
}

/// The code of the refusal.
fn refused<T>(result: Result<T, RideError>) -> &'static str {
    result.err().expect("it should have been refused").code()
}
