//! A signed message: version, attestation id, time, counter, payload, signature.

use crate::signature::FRAME_SIGNATURE_BYTES;
use crate::wire::{self, ReadFields};
use crate::{AttestError, Digest, Result};

/// The bytes that a frame adds to its payload.
pub const FRAME_OVERHEAD: usize = 1 + 32 + 8 + 4 + FRAME_SIGNATURE_BYTES;
/// The largest payload.
pub const MAX_PAYLOAD_BYTES: usize = 16_384;

/// The part of a frame that is signed.
pub struct Message<'a> {
    pub attestation: Digest,
    /// Unix milliseconds.
    pub time: u64,
    /// Starts at zero for each attestation, or it would link them.
    pub counter: u32,
    pub payload: &'a [u8],
}

fn check_payload(length: usize) -> Result<()> {
    AttestError::limit("the payload's size in bytes", length, MAX_PAYLOAD_BYTES)
}

impl<'a> Message<'a> {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        check_payload(self.payload.len())?;
        let mut bytes = wire::begin(FRAME_OVERHEAD + self.payload.len());
        bytes.extend(self.attestation);
        bytes.extend(self.time.to_le_bytes());
        bytes.extend(self.counter.to_le_bytes());
        bytes.extend(self.payload);
        Ok(bytes)
    }

    /// Reads a frame as its message, the bytes that are signed, and the signature.
    pub fn from_frame(frame: &'a [u8]) -> Result<(Self, &'a [u8], &'a [u8])> {
        let length = frame.len().saturating_sub(FRAME_OVERHEAD);
        check_payload(length)?;
        let mut reader = wire::open("the frame", frame, FRAME_OVERHEAD + length)?;
        let message = Self {
            attestation: *reader.array()?,
            time: reader.u64()?,
            counter: reader.u32()?,
            payload: reader.bytes(length)?,
        };
        let (signed, signature) = frame.split_at(frame.len() - FRAME_SIGNATURE_BYTES);
        Ok((message, signed, signature))
    }
}

/// The attestation that a frame names and the time that it claims, both unchecked. They tell a
/// receiver what to fetch, and for which epoch.
pub fn frame_header(frame: &[u8]) -> Result<(Digest, u64)> {
    let (message, ..) = Message::from_frame(frame)?;
    Ok((message.attestation, message.time))
}
