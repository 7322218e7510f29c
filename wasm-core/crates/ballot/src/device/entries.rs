//! From a day's entries to the 32 sorted (w_j, t_j) and their bits.

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, ConstantTimeLess};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::proof::shape::{ENTRIES, Shape};
use crate::{Activity, BallotError, Rules};

/// One day's activity on one ad.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The ad's index, below A.
    pub slot: u32,
    /// What happened.
    pub activity: Activity,
}

/// Exactly m entries, with w_0 < … < w_{m−1} < 2^n.
#[derive(Default, Zeroize, ZeroizeOnDrop)]
pub struct Witness {
    pub indices: [u32; ENTRIES],
    pub rows: [u32; ENTRIES],
}

impl Witness {
    pub fn new(rules: &Rules, entries: &[Entry]) -> Result<Self, BallotError> {
        check(rules, entries)?;
        // No index is this large, so it marks a free place.
        let mut filled = Self { indices: [u32::MAX; ENTRIES], rows: [0; ENTRIES] };
        for (j, entry) in entries.iter().enumerate() {
            filled.indices[j] = entry.slot;
            filled.rows[j] = rules.layout().row(&entry.activity).into();
        }
        // Of the indices below m, at least as many are unused as there are free places.
        for spare in 0..ENTRIES as u32 {
            let mut placed =
                filled.indices.iter().fold(0.into(), |u: Choice, w| u | w.ct_eq(&spare));
            for index in &mut filled.indices {
                let free = index.ct_eq(&u32::MAX);
                index.conditional_assign(&spare, free & !placed);
                placed |= free;
            }
        }
        Ok(filled.sorted())
    }

    fn sorted(&self) -> Self {
        let mut sorted = Self::default();
        for (index, row) in self.indices.iter().zip(&self.rows) {
            let rank: u8 = self.indices.iter().map(|other| other.ct_lt(index).unwrap_u8()).sum();
            for j in 0..ENTRIES {
                let here = rank.ct_eq(&(j as u8));
                sorted.indices[j].conditional_assign(index, here);
                sorted.rows[j].conditional_assign(row, here);
            }
        }
        sorted
    }

    /// b_l, each 0 or 1.
    pub fn bits(&self, shape: &Shape) -> Zeroizing<Vec<u8>> {
        let mut bits = Zeroizing::new(vec![0; shape.bits]);
        let mut write = |place: std::ops::Range<usize>, value: u32| {
            bits[place].iter_mut().enumerate().for_each(|(k, bit)| *bit = (value >> k & 1) as u8);
        };
        for j in 0..ENTRIES {
            write(shape.index(j), self.indices[j]);
            write(shape.row(j), self.rows[j]);
            if j > 0 {
                write(shape.gap(j), self.indices[j] - self.indices[j - 1] - 1);
            }
        }
        bits
    }
}

/// Every valid list of one length takes the same path through this.
fn check(rules: &Rules, entries: &[Entry]) -> Result<(), BallotError> {
    if entries.len() > ENTRIES {
        return Err(BallotError::Entries("a ballot holds at most 32"));
    }
    for (j, entry) in entries.iter().enumerate() {
        if entry.slot >= rules.settings().ads {
            return Err(BallotError::Entries("a slot is not below the number of ads"));
        }
        if entry.activity.views > 3 {
            return Err(BallotError::Entries("an entry holds at most 3 views"));
        }
        if entries[..j].iter().any(|earlier| earlier.slot == entry.slot) {
            return Err(BallotError::Entries("two entries name the same slot"));
        }
    }
    Ok(())
}
