//! Turns the points v·G of an opened batch back into the packed counters v.
//!
//! A value has a few digits, and in most values every digit is small. So a [`Decoder`] tabulates a
//! box of digits around 0 and moves it outward: baby steps and giant steps in several dimensions.
//! The few values that lie too far out go to the [`kangaroo`] walks, which find any log below 2^44.
//!
//! Work is counted in steps: one point addition and one share of a batched encoding. Totals are
//! public, so nothing here runs in constant time. The searches use every core.

mod boxes;
mod decoder;
pub mod kangaroo;
mod packing;
mod search;
mod step;
mod table;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use decoder::Decoder;
pub use packing::Field;
pub use search::{Batch, Decoded, Search, Work};
pub use step::vartime_mul_base;

/// No batch of valid ballots and honest noise adds up to these points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the batch does not decrypt to counts that its ballots could add up to")]
pub struct Corrupt {
    /// The steps that it took to find that out.
    pub steps: u64,
}

/// A panic cannot leave what this crate locks half-changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
