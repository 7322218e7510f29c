//! Trustees, honest and not, and the servers that try to fool them.

mod cheat;
mod committee;
mod isolation;
mod keys;
mod noise;
mod shares;
mod story;
mod totals;
mod vectors;
