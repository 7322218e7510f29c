//! The device's half. Its running time and memory accesses do not depend on the secret or on which
//! index of a shard is chosen, and buffers that held either are erased.

mod decode;
pub(crate) mod request;
pub(crate) mod secret;

pub use decode::decode;
pub use request::request;
pub use secret::Secret;
use zeroize::{DefaultIsZeroes, Zeroizing};

use crate::ring::N;
use crate::{Params, PirError};

/// A polynomial that is erased when dropped.
pub type Private<T> = Zeroizing<Vec<T>>;

fn private_poly<T: DefaultIsZeroes>() -> Private<T> {
    Zeroizing::new(vec![T::default(); N])
}

/// The choice of a shard from which nothing is wanted.
const NO_CHOICE: i32 = -1;

fn check_choices(params: &Params, choices: &[i32]) -> Result<(), PirError> {
    let (shards, size) = (params.shards(), params.shard_size());
    let valid = choices.iter().all(|choice| (NO_CHOICE..size as i32).contains(choice));
    if valid && choices.len() == shards { Ok(()) } else { Err(PirError::Choices { shards, size }) }
}
