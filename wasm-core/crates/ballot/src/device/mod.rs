//! The device's side: a pad made in idle time, then a ballot sealed with it.
//!
//! No branch or memory address here depends on which ads the entries name or on what they say.

mod bases;
mod entries;
mod pad;
mod polynomial;
mod seal;

pub use entries::Entry;
pub use pad::PadSecret;
