//! Ballots through their public interface.
#![allow(clippy::unwrap_used)]

mod cheating;
mod network;
mod packing;
mod reference;
mod sealing;
mod tags;
mod trustees;
mod vectors;
