//! Blind tokens from RFC 9497, suite ristretto255-SHA512.
//!
//! A client blinds an input, a server multiplies it by its key and proves that it used the
//! published one, and the client unblinds the result. The server can later recompute the output
//! from the input, but cannot tell which request it came from.
//!
//! - [`voprf`] is the RFC's mode 1. One proof covers a whole batch.
//! - [`poprf`] is mode 2, in which both sides also agree on a public input.
//! - [`day`] builds on mode 2 the tokens that admit one ballot and one fetch a day.
//!
//! This code has not been audited.

mod blind;
pub mod day;
mod element;
mod key;
pub mod poprf;
mod proof;
mod suite;
pub mod voprf;

use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;

pub use blind::Blind;
pub use element::Element;
pub use key::SecretKey;
pub use proof::{Evaluation, Proof};

/// What the function gives for one input.
pub type Output = [u8; 64];

/// Why a token could not be requested, issued or finished.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TokenError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("{what} is zero")]
    Zero { what: &'static str },
    #[error("{what} is {found}; it must be from {least} to {most}")]
    Range { what: &'static str, found: usize, least: usize, most: usize },
    #[error("a token's purpose is \"ballot\" or \"fetch\"")]
    Purpose,
    #[error("the tokens were not issued for this request under the published key")]
    Proof,
}

impl Coded for TokenError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::Zero { .. } => "bad_encoding",
            Self::Range { .. } | Self::Purpose => "bad_token_request",
            Self::Proof => "bad_proof",
        }
    }
}

fn within(what: &'static str, found: usize, least: usize, most: usize) -> Result<(), TokenError> {
    let fits = (least..=most).contains(&found);
    if fits { Ok(()) } else { Err(TokenError::Range { what, found, least, most }) }
}
