//! Ballots through their public interface.
#![allow(clippy::unwrap_used)]

mod network;
mod packing;
mod sealing;
mod tags;
mod trustees;
