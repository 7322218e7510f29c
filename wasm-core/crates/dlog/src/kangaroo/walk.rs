//! The walk that tame and wild kangaroos share. Changing anything here needs a new table.

use std::sync::LazyLock;

use blindtab_group::sha256;
use curve25519_dalek::RistrettoPoint;

use super::RANGE;
use crate::step::{fingerprints, vartime_mul_base};

/// w: the mean length of a walk.
const MEAN_STEPS: u64 = 1 << 16;
/// The mean distance that a walk covers. The fewer walks reach past the ends of the range, the
/// more of the table is of use; yet about 64 tame walks still pass any one place.
pub const MEAN_DISTANCE: i64 = RANGE / 32;
const JUMP_COUNT: u64 = 128;
/// The most steps between two chances to call a walk off.
const STRIDE: u64 = 256;

static JUMPS: LazyLock<Vec<(i64, RistrettoPoint)>> = LazyLock::new(|| {
    let lengths =
        (0..JUMP_COUNT).map(|i| 1 + draw("jump", i, 2 * MEAN_DISTANCE / MEAN_STEPS as i64));
    lengths.map(|length| (length, vartime_mul_base(length))).collect()
});

/// Number `index` of a fixed stream of integers below `bound`.
pub fn draw(stream: &str, index: u64, bound: i64) -> i64 {
    let hash =
        sha256(&[b"blindtab/kangaroo/v1/", stream.as_bytes(), &index.to_le_bytes()].concat());
    (u64::from_le_bytes(hash.as_chunks().0[0]) % bound as u64) as i64
}

/// The low bits of a fingerprint pick the jump, and the next 16 mark an end.
pub fn is_distinguished(fingerprint: u64) -> bool {
    (fingerprint / JUMP_COUNT).is_multiple_of(MEAN_STEPS)
}

pub struct Walk {
    /// What the caller knows it by.
    pub owner: usize,
    /// How far it is from its origin.
    pub distance: i64,
    pub steps: u64,
    /// The fingerprint of the distinguished point where it ended.
    pub end: Option<u64>,
}

/// Walks that step together, to share an inversion.
#[derive(Default)]
pub struct Herd {
    walks: Vec<Walk>,
    points: Vec<RistrettoPoint>,
}

impl Herd {
    pub fn size(&self) -> usize {
        self.walks.len()
    }

    /// Starts a walk at `origin` + `distance`·G.
    pub fn start(&mut self, owner: usize, origin: RistrettoPoint, distance: i64) {
        self.walks.push(Walk { owner, distance, steps: 0, end: None });
        self.points.push(origin + vartime_mul_base(distance));
    }

    /// Steps for a moment. Then takes out the walks that have ended, those that have gone on for
    /// 8w steps, and those that the caller has no more use for.
    pub fn advance(&mut self, is_useless: impl Fn(&Walk) -> bool) -> Vec<Walk> {
        for _ in 0..STRIDE {
            if self.step() {
                break;
            }
        }
        let mut finished = Vec::new();
        for i in (0..self.size()).rev() {
            let walk = &self.walks[i];
            if walk.end.is_some() || walk.steps >= 8 * MEAN_STEPS || is_useless(walk) {
                self.points.swap_remove(i);
                finished.push(self.walks.swap_remove(i));
            }
        }
        finished
    }

    /// Whether any walk is over.
    fn step(&mut self) -> bool {
        let (prints, jumps) = (fingerprints(&self.points), &*JUMPS);
        let mut over = false;
        for ((walk, point), print) in self.walks.iter_mut().zip(&mut self.points).zip(prints) {
            walk.steps += 1;
            if is_distinguished(print) {
                walk.end = Some(print);
            } else {
                let (length, jump) = &jumps[(print % JUMP_COUNT) as usize];
                walk.distance += length;
                *point += jump;
            }
            over |= walk.end.is_some() || walk.steps >= 8 * MEAN_STEPS;
        }
        over
    }
}
