//! Private tolls, after Day, Huang, Knapp and Goldberg, "SPEcTRe: Spot-checked Private Ecash
//! Tolling at Roadside".
//!
//! A driver gets a month of tokens ([`issue`]), broadcasts one for each slot of time on the road
//! ([`frame`]), and returns the rest ([`refund`]). Hidden gantries listen ([`gantry`]), and two
//! frames that one honest car cannot have sent are evidence ([`conflict`]).
//!
//! We depart from the paper in three ways. A token commits to its account, so whoever overhears it
//! cannot refund it. It commits to a one-time key that signs the time and the place, so a replay
//! accuses nobody. And hearing a token twice is no offence unless the two frames contradict each
//! other. `docs/toll-protocol.md` has the formats.
//!
//! This code has not been audited.

pub mod conflict;
pub mod frame;
pub mod gantry;
mod hash;
pub mod issue;
mod key;
mod place;
pub mod refund;
pub mod suite;
mod token;

use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;
use blindtab_token::TokenError;

pub use key::{Key, Scheme, Terms};
pub use place::Cell;
pub use suite::{Suite, Verifier};
pub use token::{Holder, Id};

/// The most tokens in one request, and the most frames or refund items in one check.
pub const MAX_BATCH: usize = 1000;

/// The first byte of a request, a reply and a frame.
const VERSION: u8 = 1;

/// Why a key, a message or a token was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TollError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error(transparent)]
    Token(#[from] TokenError),
    #[error("{what} is not an element of the suite's group")]
    Element { what: &'static str },
    #[error("{what} is {found}; it must be from {least} to {most}")]
    Range { what: &'static str, found: u64, least: u64, most: u64 },
    #[error("{0}")]
    Key(&'static str),
    #[error("{0}")]
    Frame(&'static str),
    #[error("the tokens were not issued for this request under the published key")]
    Proof,
}

impl Coded for TollError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::Token(error) => error.code(),
            Self::Element { .. } => "bad_encoding",
            Self::Range { .. } => "bad_token_request",
            Self::Key(_) => "bad_key",
            Self::Frame(_) => "bad_frame",
            Self::Proof => "bad_proof",
        }
    }
}

fn within(what: &'static str, found: usize, least: usize, most: usize) -> Result<(), TollError> {
    let [found, least, most] = [found, least, most].map(|number| number as u64);
    let fits = (least..=most).contains(&found);
    if fits { Ok(()) } else { Err(TollError::Range { what, found, least, most }) }
}
