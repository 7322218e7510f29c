//! The public points that a pad multiplies, kept ready between calls.
//!
//! A device makes one pad a day and gains little. A process that stands in for a crowd, as the
//! demo and `replay` do, makes its later pads several times faster.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use blindtab_group::codec::DecodeError;
use blindtab_group::sha256;
use blindtab_group::vector::FixedBases;
use curve25519_dalek::RistrettoPoint;

use crate::proof::generators::{self, MAX_BITS};

// Both sizes keep a slice under about 50 ms in a browser.
pub const KEYS_PER_SLICE: usize = 320;
pub const BITS_PER_SLICE: usize = 128;
/// Enough for 4,096 ads in any layout: at most 85 MB of tables, or 3 MB in a browser.
const KEPT_SLICES: usize = 52;

/// One slice of an epoch's keys.
pub fn keys(all: &[[u8; 32]], range: Range<usize>) -> Result<Arc<FixedBases>, DecodeError> {
    static KEPT: Mutex<VecDeque<([u8; 32], Arc<FixedBases>)>> = Mutex::new(VecDeque::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);

    let keys = &all[range];
    let hash = sha256(keys.as_flattened());
    if let Some((_, bases)) = kept().iter().find(|(known, _)| *known == hash) {
        return Ok(Arc::clone(bases));
    }
    let bases = Arc::new(FixedBases::decompress("a key", keys)?);
    // A larger pad would push each slice out before its next use.
    if all.len() <= KEPT_SLICES * KEYS_PER_SLICE {
        let mut kept = kept();
        kept.retain(|(known, _)| *known != hash);
        kept.push_front((hash, Arc::clone(&bases)));
        kept.truncate(KEPT_SLICES);
    }
    Ok(bases)
}

/// g_l and h_l for one slice of the bits.
pub fn generators(slice: usize) -> &'static [FixedBases; 2] {
    const SLICES: usize = MAX_BITS.div_ceil(BITS_PER_SLICE);
    static KEPT: [OnceLock<[FixedBases; 2]>; SLICES] = [const { OnceLock::new() }; SLICES];
    let prepare = |generator: fn(usize) -> RistrettoPoint| {
        let bits = (slice * BITS_PER_SLICE..MAX_BITS).take(BITS_PER_SLICE);
        let encodings: Vec<_> = bits.map(|bit| generator(bit).compress().0).collect();
        FixedBases::decompress("a generator", &encodings).expect("they were just encoded")
    };
    KEPT[slice].get_or_init(|| [prepare(|bit| *generators::g(bit)), prepare(generators::h)])
}
