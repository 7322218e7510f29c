//! The side of gantries and of the verify server.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, refusal};
use blindtab_toll::conflict::{self, Conflict};
use blindtab_toll::frame::{self, Frame};
use blindtab_toll::gantry::{self, Hearing, Verdict};

use crate::{TollKey, owned, second, verifier};

/// A cube of 250 m on Earth-centred axes.
#[export(object)]
pub struct Cell {
    /// Towards latitude 0, longitude 0.
    pub x: i32,
    /// Towards latitude 0, longitude 90° east.
    pub y: i32,
    /// Towards the north pole.
    pub z: i32,
}

/// What a frame says.
#[export(object)]
pub struct FrameInfo {
    /// The issuer's key.
    pub kid: Uint8Array,
    /// The token.
    pub id: Uint8Array,
    /// The slot that it is spent on.
    pub slot: u32,
    /// The car's Unix time.
    pub time: u32,
    /// The car's place.
    pub cell: Cell,
}

/// The outcome for one frame.
#[export(object)]
pub struct Checked {
    /// `ok`, or the first check that failed.
    pub verdict: String,
    /// There if the verdict is `ok`.
    pub info: Option<FrameInfo>,
}

/// The id of the key that a frame names.
#[export]
pub fn frame_key_id(frame: &[u8]) -> Result<Uint8Array> {
    frame::key_id(frame).map(bytes).map_err(coded)
}

/// Decodes a frame, and checks neither its signature nor its proof.
#[export]
pub fn read_frame(key: &TollKey, frame: &[u8]) -> Result<FrameInfo> {
    Ok(info(key, &decode(key, frame)?))
}

/// Makes a gantry's checks, and with `prove` also verifies the tokens. For each frame `gantries`
/// holds the time, latitude and longitude at which it was heard.
#[export]
pub fn check_frames(
    key: &TollKey,
    prove: bool,
    secret: Option<Uint8Array>,
    frames: Vec<Uint8Array>,
    gantries: &[f64],
    price_classes: Vec<String>,
) -> Result<Vec<Checked>> {
    if gantries.len() != 3 * frames.len() || price_classes.len() != frames.len() {
        return Err(refusal("bad_length", "each frame needs one gantry".into()));
    }
    let frames = owned(&frames);
    let hearings = (frames.iter().zip(gantries.as_chunks().0).zip(&price_classes))
        .map(|((frame, &[time, lat, lon]), price_class)| {
            let cell = blindtab_toll::Cell::at(lat, lon).map_err(coded)?;
            Ok(Hearing { frame, time: second(time)?, cell, price_class })
        })
        .collect::<Result<Vec<_>>>()?;
    let verdicts = if prove {
        gantry::check(&verifier(key, secret)?, &hearings)
    } else {
        gantry::screen(&key.key, &hearings)
    };
    let checked = |verdict: &Verdict| match verdict {
        Ok(frame) => Checked { verdict: "ok".into(), info: Some(info(key, frame)) },
        Err(refusal) => Checked { verdict: refusal.name().into(), info: None },
    };
    Ok(verdicts.map_err(coded)?.iter().map(checked).collect())
}

/// `none`, `two_slots` or `too_far`, for two frames that have been checked.
#[export]
pub fn conflict(key: &TollKey, first: &[u8], second: &[u8]) -> Result<String> {
    Ok(name(conflict::between(&decode(key, first)?, &decode(key, second)?)))
}

/// The same for two frames from anywhere. Throws `bad_frame` unless both are signed.
#[export]
pub fn check_evidence(key: &TollKey, first: &[u8], second: &[u8]) -> Result<String> {
    conflict::check_evidence(&decode(key, first)?, &decode(key, second)?).map(name).map_err(coded)
}

/// The 106 bytes to store of an accepted frame.
#[export]
pub fn pack_frame(key: &TollKey, frame: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(decode(key, frame)?.pack()))
}

/// The stored frame in full, if it spent the same token as `later`.
#[export]
pub fn unpack_frame(key: &TollKey, packed: &[u8], later: &[u8]) -> Result<Option<Uint8Array>> {
    let earlier = decode(key, later)?.unpack_earlier(&key.key, packed).map_err(coded)?;
    Ok(earlier.map(|frame| bytes(frame.to_bytes())))
}

fn decode(key: &TollKey, frame: &[u8]) -> Result<Frame> {
    Frame::from_bytes(&key.key, frame).map_err(coded)
}

fn info(key: &TollKey, frame: &Frame) -> FrameInfo {
    let [x, y, z] = frame.cell().0.map(i32::from);
    let (kid, id) = (bytes(key.key.id()), bytes(frame.id()));
    FrameInfo { kid, id, slot: frame.slot(), time: frame.time(), cell: Cell { x, y, z } }
}

fn name(conflict: Option<Conflict>) -> String {
    conflict.map_or("none", Conflict::name).into()
}
