//! Which frames pay for passing a gantry.

use crate::frame::Frame;
use crate::{Cell, Key, MAX_BATCH, TollError, Verifier, within};

/// How far a car's clock may be from a gantry's, in seconds.
pub const CLOCK_TOLERANCE: u32 = 2;

/// Some bytes, with the time, place and price class of the gantry that heard them.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Hearing<'a> {
    pub frame: &'a [u8],
    pub time: u32,
    pub cell: Cell,
    pub price_class: &'a str,
}

/// Why a frame does not pay, in the order of the checks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Refusal {
    Malformed,
    WrongKey,
    WrongClass,
    Expired,
    WrongTime,
    WrongSlot,
    WrongPlace,
    BadSignature,
    BadProof,
}

impl Refusal {
    /// The name that callers outside Rust see.
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::WrongKey => "wrong_key",
            Self::WrongClass => "wrong_class",
            Self::Expired => "expired",
            Self::WrongTime => "wrong_time",
            Self::WrongSlot => "wrong_slot",
            Self::WrongPlace => "wrong_place",
            Self::BadSignature => "bad_signature",
            Self::BadProof => "bad_proof",
        }
    }
}

/// A frame that passed, or the first check that it failed.
pub type Verdict = Result<Frame, Refusal>;

/// Every check but the issuer's proof, which under `voprf` a gantry cannot make.
pub fn screen(key: &Key, hearings: &[Hearing]) -> Result<Vec<Verdict>, TollError> {
    within("the number of frames", hearings.len(), 0, MAX_BATCH)?;
    Ok(hearings.iter().map(|hearing| screen_one(key, hearing)).collect())
}

/// Every check. The proofs are verified as one batch.
pub fn check(verifier: &Verifier, hearings: &[Hearing]) -> Result<Vec<Verdict>, TollError> {
    let screened = screen(verifier.key(), hearings)?;
    let tokens: Vec<_> = screened.iter().flatten().map(|own| (own.id(), own.proof())).collect();
    let mut valid = verifier.verify(&tokens)?.into_iter();
    let mut prove = |frame| (valid.next() == Some(true)).then_some(frame).ok_or(Refusal::BadProof);
    Ok(screened.into_iter().map(|verdict| verdict.and_then(&mut prove)).collect())
}

fn screen_one(key: &Key, hearing: &Hearing) -> Verdict {
    let require = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
    let frame = Frame::from_bytes(key, hearing.frame).map_err(|error| match error {
        TollError::Key(_) => Refusal::WrongKey,
        _ => Refusal::Malformed,
    })?;
    let terms = key.terms();
    require(terms.price_class == hearing.price_class, Refusal::WrongClass)?;
    require((terms.not_before..terms.not_after).contains(&frame.time()), Refusal::Expired)?;
    require(frame.time().abs_diff(hearing.time) <= CLOCK_TOLERANCE, Refusal::WrongTime)?;
    require(frame.slot() == terms.scheme.slot(frame.time()), Refusal::WrongSlot)?;
    require(frame.cell().adjoins(hearing.cell), Refusal::WrongPlace)?;
    require(frame.is_signed(), Refusal::BadSignature)?;
    Ok(frame)
}
