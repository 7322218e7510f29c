//! Ballots through their public interface.
#![allow(clippy::unwrap_used)]

mod packing;
mod tags;
