//! The sizes that follow from the rules, and where each committed bit sits.

use std::ops::Range;

use crate::{Header, Rules};

/// m: every ballot proves exactly this many entries.
pub const ENTRIES: usize = 32;

/// The dimensions of a ballot's proof.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    /// n. It is at least 5, so that 32 distinct indices exist.
    pub index_bits: usize,
    /// d = n + q.
    pub degree: usize,
    /// L = m·d + (m − 1)·n.
    pub bits: usize,
}

impl Shape {
    pub fn of(rules: &Rules) -> Self {
        let index_bits = rules.ads().max(ENTRIES).next_power_of_two().ilog2() as usize;
        let degree = index_bits + rules.layout().row_bits();
        Self { index_bits, degree, bits: ENTRIES * degree + (ENTRIES - 1) * index_bits }
    }

    /// The bits of w_j.
    pub fn index(&self, entry: usize) -> Range<usize> {
        entry * self.degree..entry * self.degree + self.index_bits
    }

    /// The bits of t_j.
    pub fn row(&self, entry: usize) -> Range<usize> {
        self.index(entry).end..(entry + 1) * self.degree
    }

    /// The bits of gap_j = w_j − w_{j−1} − 1, for j ≥ 1.
    pub fn gap(&self, entry: usize) -> Range<usize> {
        let end = ENTRIES * self.degree + entry * self.index_bits;
        end - self.index_bits..end
    }
}

impl Rules {
    /// The length of every ballot.
    pub fn ballot_bytes(&self) -> usize {
        let shape = Shape::of(self);
        Header::BYTES + 32 * (self.ciphertexts() + shape.bits + 2 * shape.degree + 7)
    }

    /// The length of an epoch's N public keys.
    pub fn key_bytes(&self) -> usize {
        32 * self.ciphertexts()
    }
}
