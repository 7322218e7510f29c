//! Ad reports that a server can check and add, but not read.
//!
//! A device seals one day's activity into a ballot: an ElGamal ciphertext for every ad, and a short
//! proof that at most 32 distinct ads each got one row of a public table. The server verifies
//! ballots and adds them into a [`Sum`]. Trustees see only each ballot's [`Tag`], and open sums.
//!
//! The scheme follows AdScale (Green, Ladd and Miers, CCS 2016). `docs/ballots.md` gives the
//! protocol, the wire format and where it departs from the paper. It has not been audited.

mod device;
mod error;
mod layout;
mod loose;
pub mod noise;
mod proof;
mod rules;
mod sum;
mod tag;
pub mod trustee;
mod verifier;

pub use device::{Entry, PadSecret};
pub use error::BallotError;
pub use layout::{Action, Activity, COUNTERS, Counter, Layout, Reason};
pub use proof::wire::Header;
pub use rules::{Field, Rules, Settings};
pub use sum::Sum;
pub use tag::{Origin, Tag};
pub use verifier::{Verified, Verifier};

/// The hash of the manifest that a ballot was made for.
pub type ManifestId = [u8; 32];
