//! Direct anonymous attestation from lattices: a vehicle proves that an issuer once certified it,
//! without saying which vehicle it is, and then signs messages under a short-lived key.
//!
//! | Party | Type | Does |
//! |---|---|---|
//! | Issuer | [`Issuer`] | Setup, its half of Join, Revoke |
//! | TPM | [`Tpm`], behind [`Port`] | Holds the vehicle's secret and its signing keys |
//! | Host | [`host`] | Holds the credential; Join, Create and Sign |
//! | Verifier | [`Verifier`], [`Receiver`] | Verify and Link |
//!
//! The scheme repairs V-LDAA (Lesaignoux and Carmona, "On the implementation of a lattice-based DAA
//! for VANET system"), whose parameters let linear algebra forge a credential. It keeps the gadget
//! trapdoor, the tag field, the commitment to the tag and Create's two proofs, and replaces the
//! parameters and the proofs themselves. `docs/attest-protocol.md` has the equations.
//!
//! This is unaudited research cryptography with no written security proof. Arithmetic on secrets
//! avoids branches, but side channels are not addressed, and the issuer's sampler is variable-time.

mod attestation;
mod basename;
mod coins;
mod credential;
mod crs;
mod error;
mod frame;
pub mod host;
mod issuer;
mod join;
mod known_answers;
mod params;
mod proof;
mod pseudonym;
mod receiver;
mod revocation;
mod ring;
mod signature;
mod tpm;
mod verifier;
mod wire;
mod xof;

#[cfg(test)]
mod tests;

pub use attestation::{ATTESTATION_BYTES, attestation_id};
pub use basename::Basename;
pub use error::AttestError;
pub use frame::{FRAME_OVERHEAD, MAX_PAYLOAD_BYTES, frame_header};
pub use issuer::{Issuer, IssuerKey};
pub use join::CheckedJoin;
pub use known_answers::known_answers;
pub use pseudonym::Pseudonym;
pub use receiver::{Heard, Receiver, Window};
pub use revocation::{LeakedKey, Revocation, RevocationList};
pub use tpm::{Port, Tpm};
pub use verifier::{Attested, Verifier};

/// A hash, an id or a seed.
pub type Digest = [u8; 32];

type Result<T, E = AttestError> = std::result::Result<T, E>;
