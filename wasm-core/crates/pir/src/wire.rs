//! Bit packing, and the layout of a request.

use crate::ring::{N, NARROW, Prime, WIDE};
use crate::{Params, PirError};

pub const VERSION: u8 = 1;

pub const SYMBOL_BITS: usize = 23;
pub const ANSWER_BITS: usize = 25;
pub const RESIDUE_BITS: usize = 30;
pub const MASK_BITS: usize = 33;

/// A signed decomposition: `x ≈ Σ digit_j · 2^(dropped + width·j)`.
pub struct Gadget {
    pub dropped: u32,
    pub width: u32,
}

/// For the key of `τ`, modulo `Q`.
pub const BABY_GADGET: Gadget = Gadget { dropped: 18, width: 18 };
pub const BABY_DIGITS: usize = 4;
/// For the key of `ρ`, modulo `q`.
pub const GIANT_GADGET: Gadget = Gadget { dropped: 22, width: 19 };
pub const GIANT_DIGITS: usize = 2;

const HASH_BYTES: usize = 32;
/// One polynomial modulo one prime.
pub const POLY_BYTES: usize = N * RESIDUE_BITS / 8;
pub const HEADER_BYTES: usize = 1 + HASH_BYTES;
const BABY_KEY_BYTES: usize = BABY_DIGITS * WIDE.len() * POLY_BYTES;
pub const KEY_BYTES: usize = BABY_KEY_BYTES + GIANT_DIGITS * NARROW.len() * POLY_BYTES;
pub const BLOCK_BYTES: usize = NARROW.len() * POLY_BYTES;

/// Writes the low `BITS` bits of each value, least significant first. Eight fill `BITS` bytes.
#[inline(always)]
pub fn pack<const BITS: usize>(values: &[impl Copy + Into<u64>], out: &mut [u8]) {
    for (eight, bytes) in values.as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<BITS>().0) {
        let mut words = [0u64; 5];
        for (i, &value) in eight.iter().enumerate() {
            let value = value.into() % (1 << BITS);
            let (word, shift) = (i * BITS / 64, i * BITS % 64);
            words[word] |= value << shift;
            if shift + BITS > 64 {
                words[word + 1] |= value >> (64 - shift);
            }
        }
        for (part, word) in bytes.chunks_mut(8).zip(words) {
            part.copy_from_slice(&word.to_le_bytes()[..part.len()]);
        }
    }
}

/// The inverse of [`pack`]. Each value passes through `convert`.
#[inline(always)]
pub fn unpack<const BITS: usize, T>(bytes: &[u8], out: &mut [T], convert: impl Fn(u64) -> T) {
    for (bytes, eight) in bytes.as_chunks::<BITS>().0.iter().zip(out.as_chunks_mut::<8>().0) {
        for (i, value) in eight.iter_mut().enumerate() {
            let start = (i * BITS / 8).min(BITS - 8);
            let word = u64::from_le_bytes(std::array::from_fn(|k| bytes[start + k]));
            *value = convert((word >> (i * BITS - 8 * start)) % (1 << BITS));
        }
    }
}

/// Checks a message's version byte and then its length, since a newer one may have another size.
pub fn versioned<'a>(
    what: &'static str,
    bytes: &'a [u8],
    length: usize,
) -> Result<&'a [u8], PirError> {
    if let Some(&found) = bytes.first().filter(|&&version| version != VERSION) {
        return Err(PirError::Version { what, found });
    }
    PirError::check_length(what, bytes, length)?;
    Ok(&bytes[1..])
}

/// Reads the coefficients of one polynomial of a request.
pub fn read_poly(bytes: &[u8], prime: Prime, out: &mut [u32]) -> Result<(), PirError> {
    unpack::<RESIDUE_BITS, _>(bytes, out, |residue| residue as u32);
    let in_range = out.iter().fold(true, |all, &residue| all & (residue < prime.value));
    if in_range { Ok(()) } else { Err(PirError::Encoding("request")) }
}

/// The parts of a request of the right version and length. Its residues are not checked yet.
pub struct RequestParts<'a> {
    pub catalog_hash: [u8; HASH_BYTES],
    /// `kb`.
    pub baby_key: &'a [u8],
    /// `gb`.
    pub giant_key: &'a [u8],
    /// Each block's `b`.
    pub queries: &'a [u8],
}

impl<'a> RequestParts<'a> {
    pub fn split(params: &Params, request: &'a [u8]) -> Result<Self, PirError> {
        let body = versioned("request", request, params.request_bytes())?;
        let (&catalog_hash, body) = body.split_first_chunk().expect("the length was checked");
        let (keys, queries) = body.split_at(KEY_BYTES);
        let (baby_key, giant_key) = keys.split_at(BABY_KEY_BYTES);
        Ok(Self { catalog_hash, baby_key, giant_key, queries })
    }
}

/// Checks a request's version, length and every residue. Returns the catalog hash that it names.
pub fn check_request(params: &Params, request: &[u8]) -> Result<[u8; HASH_BYTES], PirError> {
    let parts = RequestParts::split(params, request)?;
    let mut poly = [0; N];
    for (bytes, primes) in
        [(parts.baby_key, &WIDE[..]), (parts.giant_key, &NARROW), (parts.queries, &NARROW)]
    {
        for (bytes, &prime) in bytes.chunks(POLY_BYTES).zip(primes.iter().cycle()) {
            read_poly(bytes, prime, &mut poly)?;
        }
    }
    Ok(parts.catalog_hash)
}
