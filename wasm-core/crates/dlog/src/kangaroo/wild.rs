//! Wild walks, shared out over targets and threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use curve25519_dalek::RistrettoPoint;

use super::walk::{Herd, Walk, draw};
use super::{RANGE, UNIT_STEPS, tame};
use crate::step::vartime_mul_base;
use crate::{Corrupt, lock};

const MAX_HERD: usize = 32;
/// Two walks for one target overlap in what they find out, but a lone walk pays a whole inversion
/// for each step. Below this size a herd is faster with such doubles.
const MIN_HERD: usize = 4;
/// Once the slowest target has taken this long it gets every new walk. So a batch in which no point
/// has a small log is given up after one target's limit, not after that of every target in the herd.
const SUSPECT_STEPS: u64 = 12 * UNIT_STEPS;
const SUSPECT_HERD: usize = 16;
/// A log in range takes about 2 units, and the chance that it takes more falls exponentially.
const MAX_STEPS: u64 = 128 * UNIT_STEPS;

/// The outcome of [`solve`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caught {
    /// The log of each target, confirmed. One that is slightly out of range may be found too.
    pub logs: Vec<i64>,
    /// The steps of all walks, those that were called off included.
    pub steps: u64,
}

/// Finds the log of every target, or stops at the first that seems to have none in `0..RANGE`.
pub fn solve(targets: &[RistrettoPoint]) -> Result<Caught, Corrupt> {
    let hunt = Hunt {
        targets,
        chases: Mutex::new(vec![Chase::default(); targets.len()]),
        over: targets.iter().map(|_| AtomicBool::new(false)).collect(),
    };
    if !targets.is_empty() {
        let threads = rayon::current_num_threads();
        let size = targets.len().div_ceil(threads).clamp(MIN_HERD, MAX_HERD);
        // Herds can run for minutes. On the shared pool they would hold up all its other work.
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| hunt.run_herd(size));
            }
        });
    }
    let chases = lock(&hunt.chases);
    let steps = chases.iter().map(|chase| chase.steps).sum();
    let logs = chases.iter().map(|chase| chase.log).collect::<Option<_>>();
    logs.map(|logs| Caught { logs, steps }).ok_or(Corrupt { steps })
}

struct Hunt<'a> {
    targets: &'a [RistrettoPoint],
    chases: Mutex<Vec<Chase>>,
    /// Whether each target needs no more walks. Herds read it without the lock.
    over: Vec<AtomicBool>,
}

/// How the search for one target stands.
#[derive(Clone, Default)]
struct Chase {
    started: u64,
    running: usize,
    steps: u64,
    log: Option<i64>,
}

impl Hunt<'_> {
    fn run_herd(&self, size: usize) {
        let mut herd = Herd::default();
        self.refill(&mut herd, size);
        while herd.size() > 0 {
            let finished = herd.advance(|walk| self.over[walk.owner].load(Relaxed));
            if !finished.is_empty() {
                finished.iter().for_each(|walk| self.record(walk));
                self.refill(&mut herd, size);
            }
        }
    }

    fn refill(&self, herd: &mut Herd, size: usize) {
        let mut chases = lock(&self.chases);
        loop {
            let open = (0..chases.len()).filter(|&target| !self.over[target].load(Relaxed));
            let suspect = (open.clone().max_by_key(|&target| chases[target].steps))
                .filter(|&target| chases[target].steps >= SUSPECT_STEPS);
            let neediest = (open.min_by_key(|&target| chases[target].running))
                .filter(|&target| chases[target].running == 0 || herd.size() < MIN_HERD);
            let (wanted, target) = match suspect {
                Some(_) => (size.max(SUSPECT_HERD), suspect),
                None => (size, neediest),
            };
            let Some(target) = target.filter(|_| herd.size() < wanted) else { break };
            let chase = &mut chases[target];
            herd.start(target, self.targets[target], draw("wild", chase.started, RANGE / 256));
            chase.started += 1;
            chase.running += 1;
        }
    }

    fn record(&self, walk: &Walk) {
        let log = (walk.end.and_then(tame::log_of).map(|end| end - walk.distance))
            .filter(|&log| vartime_mul_base(log) == self.targets[walk.owner]);
        let chase = &mut lock(&self.chases)[walk.owner];
        chase.running -= 1;
        chase.steps += walk.steps;
        chase.log = chase.log.or(log);
        if chase.log.is_some() {
            self.over[walk.owner].store(true, Relaxed);
        } else if chase.steps >= MAX_STEPS {
            self.over.iter().for_each(|over| over.store(true, Relaxed));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_that_only_shares_a_fingerprint_gives_no_log() {
        let (end, log) = tame::read(&tame::entries()[0]);
        let hunt = Hunt {
            targets: &[vartime_mul_base(log - 5)],
            chases: Mutex::new(vec![Chase { running: 2, ..Chase::default() }]),
            over: vec![AtomicBool::new(false)],
        };
        let found = [4, 5].map(|distance| {
            hunt.record(&Walk { owner: 0, distance, steps: 1, end: Some(end) });
            lock(&hunt.chases)[0].log
        });
        assert_eq!(found, [None, Some(log - 5)]);
    }
}
