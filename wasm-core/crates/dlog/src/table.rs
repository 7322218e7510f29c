//! The baby steps: a hash table of every value in a box of digits around 0.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use curve25519_dalek::RistrettoPoint;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use rayon::prelude::*;

use crate::packing::{Field, pack};
use crate::step::{fingerprints, vartime_mul_base};

/// The largest box has 2^22 values. Its table takes 32 MiB.
pub const MAX_BITS: u32 = 22;
/// Points encoded together while building.
const CHUNK: usize = 512;

/// The digits that a box covers in one field: `low..low + width`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Side {
    pub low: i64,
    pub width: i64,
}

/// A box of at most 2^`bits` values that reaches about equally many ballots in every field.
pub fn sides(fields: &[Field], bits: u32) -> Vec<Side> {
    let mut widths = vec![1; fields.len()];
    for _ in 0..bits {
        let narrowest = (widths.iter_mut().zip(fields))
            .filter(|(width, field)| **width < field.radix)
            .min_by_key(|(width, field)| field.ballots_for(**width));
        if let Some((width, field)) = narrowest {
            *width = field.radix.min(2 * *width);
        }
    }
    (widths.into_iter().zip(fields))
        .map(|(width, field)| Side { low: -field.headroom.min(width / 2), width })
        .collect()
}

pub struct BoxTable {
    pub bits: u32,
    pub sides: Vec<Side>,
    fields: Vec<Field>,
    /// Open addressing, at most half full. A slot is 0, or ten bits of a fingerprint above a
    /// position in the box. So few bits are enough because every hit is confirmed.
    slots: Vec<AtomicU32>,
}

impl BoxTable {
    pub fn build(fields: &[Field], bits: u32) -> Self {
        let mut table =
            Self { bits, sides: sides(fields, bits), fields: fields.to_vec(), slots: Vec::new() };
        let size = table.size();
        table.slots.resize_with((2 * size).next_power_of_two(), AtomicU32::default);
        (0..size.div_ceil(CHUNK)).into_par_iter().for_each(|chunk| {
            table.fill(chunk * CHUNK..size.min((chunk + 1) * CHUNK));
        });
        table
    }

    /// How many values the box holds.
    pub fn size(&self) -> usize {
        self.sides.iter().map(|side| side.width as usize).product()
    }

    /// The log of `point`, if it is in the box.
    pub fn find(&self, point: &RistrettoPoint, fingerprint: u64) -> Option<i64> {
        (self.probe(fingerprint).map(|slot| slot.load(Relaxed)))
            .take_while(|&entry| entry != 0)
            .filter(|entry| entry >> MAX_BITS == mark(fingerprint))
            .map(|entry| self.value((entry % (1 << MAX_BITS)) as usize))
            .find(|&value| vartime_mul_base(value) == *point)
    }

    fn fill(&self, positions: std::ops::Range<usize>) {
        let mut points: Vec<RistrettoPoint> = Vec::with_capacity(positions.len());
        for position in positions.clone() {
            points.push(match points.last() {
                Some(last) if position as i64 % self.sides[0].width != 0 => last + G,
                _ => vartime_mul_base(self.value(position)),
            });
        }
        for (position, fingerprint) in positions.zip(fingerprints(&points)) {
            let entry = mark(fingerprint) << MAX_BITS | position as u32;
            self.probe(fingerprint)
                .find(|slot| slot.compare_exchange(0, entry, Relaxed, Relaxed).is_ok())
                .expect("the table is never full");
        }
    }

    fn probe(&self, fingerprint: u64) -> impl Iterator<Item = &AtomicU32> {
        let (before, after) = self.slots.split_at(fingerprint as usize & (self.slots.len() - 1));
        after.iter().chain(before)
    }

    fn value(&self, position: usize) -> i64 {
        let digits = self.sides.iter().scan(position as i64, |rest, side| {
            let digit = side.low + *rest % side.width;
            *rest /= side.width;
            Some(digit)
        });
        pack(&self.fields, digits)
    }
}

/// The top ten bits, but never 0.
fn mark(fingerprint: u64) -> u32 {
    ((fingerprint >> (32 + MAX_BITS)) as u32).max(1)
}
