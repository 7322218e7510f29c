//! Encodings. Every value has exactly one, so an attestation's hash names it.

use blindtab_group::codec::Reader;
use zeroize::Zeroizing;

use crate::params::{D, Q};
use crate::ring::Poly;
use crate::{AttestError, Result};

/// The first byte of every format.
pub const VERSION: u8 = 1;
pub const POLY_BYTES: usize = 8 * D;
/// Ternary polynomials are packed at two bits.
pub const TERNARY_BITS: u32 = 2;

pub const fn packed_bytes(bits: u32) -> usize {
    D * bits as usize / 8
}

/// Starts on a message of a fixed length. The version is read first, as a later one may differ in
/// length.
pub fn open<'a>(what: &'static str, bytes: &'a [u8], length: usize) -> Result<Reader<'a>> {
    if !bytes.is_empty() {
        Reader::new(what, bytes).version(VERSION)?;
    }
    let mut reader = Reader::exact(what, bytes, length)?;
    reader.version(VERSION)?;
    Ok(reader)
}

/// A message that holds its version so far. With room for all of it, no copy is left in memory.
pub fn begin(capacity: usize) -> Vec<u8> {
    let mut message = Vec::with_capacity(capacity);
    message.push(VERSION);
    message
}

/// Reads two's-complement numbers of `bits` each, low bit first.
pub fn unpack(bytes: &[u8], bits: u32) -> Poly {
    let mut padded = Zeroizing::new(Vec::with_capacity(bytes.len() + 8));
    padded.extend_from_slice(bytes);
    padded.extend([0; 8]);
    Poly::from_signed((0..D).map(|index| {
        let start = index * bits as usize;
        let word = padded[start / 8..].first_chunk().expect("the padding covers the last word");
        (i64::from_le_bytes(*word) << (64 - bits - start as u32 % 8)) >> (64 - bits)
    }))
}

/// The fields that this crate adds to a [`Reader`].
pub trait ReadFields<'a> {
    fn u64(&mut self) -> Result<u64>;
    fn residue(&mut self, what: &'static str) -> Result<u64>;
    fn poly(&mut self, what: &'static str) -> Result<Poly>;
    fn packed(&mut self, bits: u32) -> Result<Poly>;
    fn ternary(&mut self, what: &'static str) -> Result<Poly>;
    /// Bytes that follow their `u32` length.
    fn sized(&mut self) -> Result<&'a [u8]>;
}

impl<'a> ReadFields<'a> for Reader<'a> {
    fn u64(&mut self) -> Result<u64> {
        Ok(u64::from_le_bytes(*self.array()?))
    }

    fn residue(&mut self, what: &'static str) -> Result<u64> {
        Some(self.u64()?).filter(|&word| word < Q).ok_or(AttestError::Encoding(what))
    }

    fn poly(&mut self, what: &'static str) -> Result<Poly> {
        let poly: Poly = self.arrays(D)?.iter().map(|&word| u64::from_le_bytes(word)).collect();
        if poly.0.iter().all(|&word| word < Q) {
            Ok(poly)
        } else {
            Err(AttestError::Encoding(what))
        }
    }

    fn packed(&mut self, bits: u32) -> Result<Poly> {
        Ok(unpack(self.bytes(packed_bytes(bits))?, bits))
    }

    fn ternary(&mut self, what: &'static str) -> Result<Poly> {
        let poly = self.packed(TERNARY_BITS)?;
        if poly.centred().all(|x| x >= -1) { Ok(poly) } else { Err(AttestError::Encoding(what)) }
    }

    fn sized(&mut self) -> Result<&'a [u8]> {
        let length = self.u32()?;
        Ok(self.bytes(length as usize)?)
    }
}

/// The same fields, written.
pub trait WriteFields {
    fn poly(&mut self, poly: &Poly);
    fn packed(&mut self, poly: &Poly, bits: u32);
    fn sized(&mut self, bytes: &[u8]);
}

impl WriteFields for Vec<u8> {
    fn poly(&mut self, poly: &Poly) {
        self.extend(poly.0.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn packed(&mut self, poly: &Poly, bits: u32) {
        let (mut pending, mut filled) = (0u64, 0);
        for x in poly.centred() {
            let field = x as u64 & ((1 << bits) - 1);
            pending |= field << filled;
            filled += bits;
            if filled >= 64 {
                self.extend(pending.to_le_bytes());
                filled -= 64;
                pending = field >> (bits - filled);
            }
        }
    }

    fn sized(&mut self, bytes: &[u8]) {
        self.extend((bytes.len() as u32).to_le_bytes());
        self.extend_from_slice(bytes);
    }
}

/// Reads `N` items, and stops at the first error.
pub fn several<T, const N: usize>(mut read: impl FnMut() -> Result<T>) -> Result<[T; N]> {
    let items = (0..N).map(|_| read()).collect::<Result<Vec<_>>>()?;
    Ok(items.try_into().ok().expect("there are N items"))
}
