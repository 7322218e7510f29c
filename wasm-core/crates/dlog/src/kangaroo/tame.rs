//! The table of tame walks' ends, and its generator.
//!
//! The file is a version byte, then T entries in order: a fingerprint and its point's log, each in
//! eight little-endian bytes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use curve25519_dalek::RistrettoPoint;
use curve25519_dalek::traits::Identity;

use super::walk::{Herd, MEAN_DISTANCE, Walk, draw};
use super::{RANGE, TABLE_ENTRIES};
use crate::lock;

const VERSION: u8 = 1;
const TABLE: &[u8; 1 + 16 * TABLE_ENTRIES] = include_bytes!("table.bin");
const HERD: usize = 64;

/// The log of the distinguished point with this fingerprint, if a tame walk ended there.
pub fn log_of(fingerprint: u64) -> Option<i64> {
    let position = entries().binary_search_by_key(&fingerprint, |entry| read(entry).0).ok()?;
    Some(read(&entries()[position]).1)
}

pub(super) fn entries() -> &'static [[u8; 16]] {
    TABLE[1..].as_chunks().0
}

pub(super) fn read(entry: &[u8; 16]) -> (u64, i64) {
    let halves = entry.as_chunks().0;
    (u64::from_le_bytes(halves[0]), i64::from_le_bytes(halves[1]))
}

/// Computes the table afresh, in about √(ℓT) steps. It is the same on any number of cores.
pub fn generate_table() -> Vec<u8> {
    let entries = first_ends(TABLE_ENTRIES).into_iter();
    let bytes = entries.flat_map(|(print, log)| [print.to_le_bytes(), log.to_le_bytes()]).flatten();
    [VERSION].into_iter().chain(bytes).collect()
}

/// The first `count` distinct ends of tame walks 0, 1, 2 and so on, with their logs.
fn first_ends(count: usize) -> BTreeMap<u64, i64> {
    // The number of walks started, and for each end the first walk that reached it.
    let progress = Mutex::new((0, HashMap::<u64, (usize, i64)>::new()));
    rayon::broadcast(|_| {
        let (mut herd, mut finished) = (Herd::default(), Vec::<Walk>::new());
        loop {
            {
                let (started, ends) = &mut *lock(&progress);
                for walk in finished {
                    if let Some(end) = walk.end {
                        let first = ends.entry(end).or_insert((walk.owner, walk.distance));
                        first.0 = first.0.min(walk.owner);
                    }
                }
                while herd.size() < HERD.min(count) && ends.len() < count {
                    herd.start(*started, RistrettoPoint::identity(), start(*started));
                    *started += 1;
                }
            }
            if herd.size() == 0 {
                break;
            }
            finished = herd.advance(|_| false);
        }
    });
    let mut ends: Vec<_> = lock(&progress).1.drain().collect();
    ends.sort_by_key(|&(_, (walk, _))| walk);
    ends.into_iter().take(count).map(|(end, (_, log))| (end, log)).collect()
}

/// Some walks start below 0, so that small logs, which real ones are, meet as many as large ones.
fn start(walk: usize) -> i64 {
    draw("tame", walk as u64, RANGE + MEAN_DISTANCE) - MEAN_DISTANCE
}

#[cfg(test)]
mod tests {
    use curve25519_dalek::Scalar;

    use super::super::walk::is_distinguished;
    use super::*;

    #[test]
    fn every_entry_is_a_distinguished_point_with_its_true_log() {
        assert_eq!(TABLE[0], VERSION);
        assert!(entries().windows(2).all(|pair| read(&pair[0]).0 < read(&pair[1]).0));
        for (fingerprint, log) in entries().iter().map(read) {
            let size = Scalar::from(2 * log.unsigned_abs());
            let double = RistrettoPoint::mul_base(&if log < 0 { -size } else { size });
            assert_eq!(double.compress().0[8..16], fingerprint.to_le_bytes());
            assert!(is_distinguished(fingerprint));
            assert_eq!(log_of(fingerprint), Some(log));
        }
    }

    #[test]
    fn the_generator_finds_entries_of_the_committed_table() {
        let ends = first_ends(2);
        assert_eq!(ends.len(), 2);
        assert!(ends.into_iter().all(|(end, log)| log_of(end) == Some(log)));
    }
}
