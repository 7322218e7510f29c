//! Verify and Link.

use blindtab_attest::{self as attest, Basename, Pseudonym, Window};
use blindtab_bridge::{Result, Uint8Array, Uint32Array, bytes, coded, export, whole, words};

use crate::issuer::{IssuerKey, RevocationList};

fn verifier(
    issuer: &IssuerKey,
    list: &RevocationList,
    basename: &[u8],
) -> Result<attest::Verifier> {
    let basename = Basename::from_bytes(basename).map_err(coded)?;
    attest::Verifier::new(&issuer.inner, &list.inner, &basename).map_err(coded)
}

fn read(pseudonym: &[u8]) -> Result<Pseudonym> {
    Pseudonym::from_bytes(pseudonym).map_err(coded)
}

/// Verifies attestations under one issuer, list and basename.
#[export]
pub struct Verifier {
    inner: attest::Verifier,
}

#[export]
impl Verifier {
    /// Prepares the list for the basename.
    pub fn new(issuer: &IssuerKey, list: &RevocationList, basename: &[u8]) -> Result<Self> {
        Ok(Self { inner: verifier(issuer, list, basename)? })
    }

    /// Returns the pseudonym. Compare two only with `linked`.
    pub fn verify(&self, attestation: &[u8], context: &[u8]) -> Result<Uint8Array> {
        Ok(bytes(self.inner.verify(attestation, context).map_err(coded)?.pseudonym.to_bytes()))
    }

    /// Refuses a pseudonym, verified earlier, that this list revokes.
    pub fn check_listed(&self, pseudonym: &[u8]) -> Result<()> {
        self.inner.check_listed(&read(pseudonym)?).map_err(coded)
    }
}

/// Whether two verified pseudonyms under one basename are the same device's.
#[export]
pub fn linked(first: &[u8], second: &[u8]) -> Result<bool> {
    Ok(read(first)?.links(&read(second)?))
}

/// File a pseudonym under the first of these. All that link to it are under one of the three.
#[export]
pub fn pseudonym_buckets(pseudonym: &[u8]) -> Result<Uint32Array> {
    Ok(words(&read(pseudonym)?.buckets()))
}

/// The name by which frames refer to an attestation.
#[export]
pub fn attestation_id(attestation: &[u8]) -> Uint8Array {
    bytes(attest::attestation_id(attestation))
}

/// What a frame claims.
#[export(object)]
pub struct FrameHeader {
    /// The id of its attestation.
    pub attestation: Uint8Array,
    /// Unix milliseconds.
    pub time: f64,
}

/// Reads a frame's header, and checks nothing.
#[export]
pub fn frame_header(frame: &[u8]) -> Result<FrameHeader> {
    let (attestation, time) = attest::frame_header(frame).map_err(coded)?;
    Ok(FrameHeader { attestation: bytes(attestation), time: time as f64 })
}

/// A frame that passed every check.
#[export(object)]
pub struct Heard {
    /// The same number for all of one vehicle's attestations in the epoch.
    pub vehicle: u32,
    /// What was signed.
    pub payload: Uint8Array,
}

/// Checks the frames of one service in one epoch.
#[export]
pub struct Receiver {
    inner: attest::Receiver,
}

#[export]
impl Receiver {
    /// The epoch runs from `start` to before `end`. All three times are in milliseconds.
    pub fn new(
        issuer: &IssuerKey,
        list: &RevocationList,
        basename: &[u8],
        start: f64,
        end: f64,
        tolerance: f64,
    ) -> Result<Self> {
        let epoch = whole("the start", start)?..whole("the end", end)?;
        let window = Window { epoch, tolerance: whole("the tolerance", tolerance)? };
        Ok(Self { inner: attest::Receiver::new(verifier(issuer, list, basename)?, window) })
    }

    /// Verifies an attestation, so that its frames count. Returns the vehicle's number.
    pub fn admit(&mut self, attestation: &[u8]) -> Result<u32> {
        Ok(self.inner.admit(attestation).map_err(coded)? as u32)
    }

    /// Checks a frame's time, attestation, counter and signature.
    pub fn check(&mut self, frame: &[u8], now: f64) -> Result<Heard> {
        let heard = self.inner.check(frame, whole("the time", now)?).map_err(coded)?;
        Ok(Heard { vehicle: heard.vehicle as u32, payload: bytes(heard.payload) })
    }

    /// Moves to a later list, and checks every known vehicle against it.
    pub fn update(&mut self, list: &RevocationList) -> Result<()> {
        self.inner.update(&list.inner).map_err(coded)
    }

    /// How many distinct vehicles are admitted and not revoked.
    pub fn vehicles(&self) -> u32 {
        self.inner.vehicles() as u32
    }
}
