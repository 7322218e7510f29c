//! Private ride matching, after ORide (Pham et al., USENIX Security 2017).
//!
//! A rider asks under a fresh key, each driver nearby replies with her encrypted cell, the operator
//! combines the replies, and the rider picks the nearest. The operator sees only the zone.
//!
//! - [`map`] is the public city: roads, cells, zones and routes.
//! - [`matching`] has the paper's S1, S2 and S3 on BFV, and `table`, which gives road distance.
//! - [`pass`] rations anonymous requests and sessions.
//! - [`channel`] joins the rider to the driver she picked, through the operator.
//!
//! Unlike the paper, a driver encrypts her cell and never her position: exact distances let riders
//! locate her. Work on keys takes constant time. Work on the map, such as finding a route, and
//! sorting the decrypted distances do not, and run only on the device that owns the position.
//!
//! Neither this code nor the `fhe` crate has been audited.

pub mod channel;
mod error;
pub mod map;
pub mod matching;
pub mod pass;
mod random;

pub use error::RideError;

/// The first byte of every message and saved state.
const VERSION: u8 = 1;
