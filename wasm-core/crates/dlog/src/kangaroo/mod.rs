//! Logs below ℓ = 2^44 from a small precomputed table (Bernstein and Lange, "Computing small
//! discrete logarithms faster", 2012).
//!
//! A walk jumps forward by an amount that its current point decides, so two walks that meet stay
//! together. It ends at a distinguished point, after w = 2^16 steps on average. The table holds
//! T = 2,048 ends of tame walks, whose logs are known. A wild walk starts near a target, and if it
//! ends in the table, the distance that it covered gives the target's log.

mod tame;
mod walk;
mod wild;

pub use tame::generate_table;
pub use wild::{Caught, solve};

/// ℓ: logs are from 0 to just below this.
pub const RANGE: i64 = 1 << 44;
/// T.
pub const TABLE_ENTRIES: usize = 2048;
/// √(ℓ/T): the cost of one log is a small multiple of this many steps.
pub const UNIT_STEPS: u64 = (RANGE as u64 / TABLE_ENTRIES as u64).isqrt();
