//! The trustees, who together hold an epoch's keys and open only sums.
//!
//! 1. Each draws an [`EpochSeed`] and publishes a key share. Everyone [checks](check_key_share)
//!    the shares and [adds](combine_key_shares) them into the keys that ballots use.
//! 2. To open a sum, the server sends each trustee the [`Batch`] of its ballots' tags. The trustee
//!    [checks](Batch::check) them and answers with a [share](EpochSeed::decryption_share).
//! 3. The server [checks](check_decryption_share) every share and [opens](open) the sum. Anyone can
//!    then [check the totals](check_totals).
//!
//! Nothing here remembers anything. A trustee must also keep the set of keys that it has answered
//! for, and find its own unspent noise in each batch. `docs/trustee-protocol.md` lists those
//! duties and every format.

mod batch;
mod decryption;
mod error;
mod keys;
mod share;
mod totals;

pub use batch::{Batch, CheckedBatch};
pub use decryption::check_decryption_share;
pub use error::TrusteeError;
pub use keys::{EpochSeed, Holder, check_key_share, combine_key_shares};
pub use totals::{Totals, check_totals, limits, mask_sum, open, packing};

/// Points that share an inversion and a thread.
pub(crate) const CHUNK: usize = 256;
