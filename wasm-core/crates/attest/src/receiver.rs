//! Verify, for frames: the attestations of one epoch, grouped by vehicle.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::frame::Message;
use crate::signature::FrameKey;
use crate::{
    AttestError, Attested, Digest, Pseudonym, Result, RevocationList, Verifier, attestation_id,
};

/// A vehicle costs 32 kB here.
const MAX_VEHICLES: usize = 4096;
/// An honest vehicle attests again only when it restarts.
const MAX_ATTESTATIONS_EACH: usize = 16;

/// When frames count, in Unix milliseconds.
#[derive(Debug, Clone)]
pub struct Window {
    /// The epoch of the verifier's basename.
    pub epoch: Range<u64>,
    /// How far a frame's time may be from the receiver's clock.
    pub tolerance: u64,
}

/// A frame that passed every check.
#[derive(Debug, PartialEq, Eq)]
pub struct Heard<'a> {
    /// The same number for all of one vehicle's attestations in this epoch.
    pub vehicle: usize,
    /// When it was signed, in Unix milliseconds.
    pub time: u64,
    /// What was signed.
    pub payload: &'a [u8],
}

struct Vehicle {
    pseudonym: Pseudonym,
    attestations: usize,
    revoked: bool,
}

struct Sender {
    vehicle: usize,
    key: FrameKey,
    counters: Counters,
}

/// The counters heard so far. Radios reorder frames, so the last 64 are remembered one by one.
#[derive(Default, Clone, Copy)]
struct Counters {
    highest: u32,
    /// Bit `n` is set if `highest - n` was heard.
    recent: u64,
}

impl Counters {
    /// With `counter` added, unless it was heard before or is too old to tell.
    fn with(self, counter: u32) -> Option<Self> {
        let highest = self.highest.max(counter);
        let recent = self.recent.unbounded_shl(highest - self.highest);
        let bit = 1u64.checked_shl(highest - counter)?;
        (recent & bit == 0).then_some(Self { highest, recent: recent | bit })
    }
}

/// Checks the frames of one service in one epoch.
pub struct Receiver {
    verifier: Verifier,
    window: Window,
    vehicles: Vec<Vehicle>,
    senders: BTreeMap<Digest, Sender>,
}

impl Receiver {
    /// A receiver that knows no vehicle yet.
    pub fn new(verifier: Verifier, window: Window) -> Self {
        Self { verifier, window, vehicles: Vec::new(), senders: BTreeMap::new() }
    }

    /// Verifies an attestation, so that its frames count. Returns the vehicle's number.
    pub fn admit(&mut self, attestation: &[u8]) -> Result<usize> {
        let attested = self.verifier.verify(attestation, &[])?;
        self.enter(attestation_id(attestation), attested)
    }

    pub(crate) fn enter(&mut self, id: Digest, attested: Attested) -> Result<usize> {
        // Starting afresh would forget the counters, and let old frames in again.
        if let Some(sender) = self.senders.get(&id) {
            return Ok(sender.vehicle);
        }
        let known =
            self.vehicles.iter().position(|other| other.pseudonym.links(&attested.pseudonym));
        let vehicle = known.unwrap_or(self.vehicles.len());
        if known.is_none() {
            AttestError::limit("the number of vehicles", vehicle + 1, MAX_VEHICLES)?;
            self.vehicles.push(Vehicle {
                pseudonym: attested.pseudonym,
                attestations: 0,
                revoked: false,
            });
        }
        let held = &mut self.vehicles[vehicle].attestations;
        AttestError::limit(
            "the number of one vehicle's attestations",
            *held + 1,
            MAX_ATTESTATIONS_EACH,
        )?;
        *held += 1;
        self.senders
            .insert(id, Sender { vehicle, key: attested.frame_key, counters: Counters::default() });
        Ok(vehicle)
    }

    /// Checks a frame's time, attestation, counter and signature. A refused frame changes nothing.
    pub fn check<'a>(&mut self, frame: &'a [u8], now: u64) -> Result<Heard<'a>> {
        let (Message { attestation, time, counter, payload }, signed, signature) =
            Message::from_frame(frame)?;
        if !self.window.epoch.contains(&time) || time.abs_diff(now) > self.window.tolerance {
            return Err(AttestError::Expired);
        }
        let sender = self.senders.get_mut(&attestation).ok_or(AttestError::Unverified)?;
        if self.vehicles[sender.vehicle].revoked {
            return Err(AttestError::Revoked);
        }
        let counters = sender.counters.with(counter).ok_or(AttestError::Replayed)?;
        if !sender.key.has_signed(signed, signature) {
            return Err(AttestError::Signature);
        }
        sender.counters = counters;
        Ok(Heard { vehicle: sender.vehicle, time, payload })
    }

    /// Moves to a later list, and checks every known vehicle against it.
    pub fn update(&mut self, list: &RevocationList) -> Result<()> {
        self.verifier.update(list)?;
        for vehicle in &mut self.vehicles {
            vehicle.revoked = self.verifier.check_listed(&vehicle.pseudonym).is_err();
        }
        Ok(())
    }

    /// How many distinct vehicles are admitted and not revoked.
    pub fn vehicles(&self) -> usize {
        self.vehicles.iter().filter(|vehicle| !vehicle.revoked).count()
    }
}
