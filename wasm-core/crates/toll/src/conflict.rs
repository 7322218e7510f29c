//! When two frames of one token cannot both be honest.
//!
//! The rule reads only what the token's key signed. Were it to use the gantries' own positions,
//! one frame relayed to gantries on opposite sides of its cell could accuse its sender.

use crate::TollError;
use crate::frame::Frame;

/// Covers the size of a cell (433 m from corner to corner) and the error of a position fix.
const MARGIN_METRES: u128 = 1000;
const TOP_METRES_AN_HOUR: u128 = 200_000;

/// How two frames contradict each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conflict {
    /// The token paid for two slots.
    TwoSlots,
    /// No car travels from the one place to the other in the time between.
    TooFar,
}

impl Conflict {
    /// The name that callers outside Rust see.
    pub fn name(self) -> &'static str {
        match self {
            Self::TwoSlots => "two_slots",
            Self::TooFar => "too_far",
        }
    }
}

/// Compares two frames whose signatures have been checked.
pub fn between(first: &Frame, second: &Frame) -> Option<Conflict> {
    if first.id() != second.id() {
        return None;
    }
    if first.slot() != second.slot() {
        return Some(Conflict::TwoSlots);
    }
    // distance > margin + speed · seconds / 3600, times 3600 and squared.
    let seconds = u128::from(first.time().abs_diff(second.time()));
    let reach = 3600 * MARGIN_METRES + TOP_METRES_AN_HOUR * seconds;
    let distance_squared = u128::from(first.cell().distance_squared(second.cell()));
    (3600 * 3600 * distance_squared > reach * reach).then_some(Conflict::TooFar)
}

/// Judges two frames from a case. It needs no secret, so a driver or a court can run it.
pub fn check_evidence(first: &Frame, second: &Frame) -> Result<Option<Conflict>, TollError> {
    if !(first.is_signed() && second.is_signed()) {
        return Err(TollError::Frame("a frame in the evidence was not signed by its token"));
    }
    Ok(between(first, second))
}
