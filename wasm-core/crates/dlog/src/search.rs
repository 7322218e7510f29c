//! The search over one batch.

use std::sync::Arc;

use curve25519_dalek::RistrettoPoint;
use rayon::prelude::*;

use crate::boxes::{Boxes, Giant, MAX_BOXES};
use crate::packing::{fewest_ballots, lowest};
use crate::step::{fingerprints, vartime_mul_base};
use crate::table::BoxTable;
use crate::{Corrupt, Decoder, kangaroo};

/// About what a kangaroo takes for one log.
const KANGAROO_STEPS: u64 = 1 << 18;
/// Points searched together. A corrupt batch is found out in its first slab, whatever its size.
const SLAB: usize = 4096;
/// Steps that share an inversion and a thread.
const TASK: usize = 256;

/// What limits the values in a batch.
#[derive(Debug, Clone, Copy)]
pub struct Batch {
    /// How many ballots were added.
    pub ballots: u32,
    /// The most values that one ballot adds to.
    pub values_per_ballot: u32,
}

/// What decoding took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Work {
    /// Steps spent on a larger table.
    pub table_steps: u64,
    /// Steps spent moving the box.
    pub box_steps: u64,
    /// Steps that kangaroos took.
    pub kangaroo_steps: u64,
    /// Logs that were left to kangaroos.
    pub kangaroo_logs: usize,
    /// Values in the box at the end.
    pub box_size: usize,
}

impl Work {
    /// All its steps.
    pub fn steps(&self) -> u64 {
        self.table_steps + self.box_steps + self.kangaroo_steps
    }
}

/// The outcome of [`Decoder::decode`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded {
    /// The packed value of each point.
    pub logs: Vec<i64>,
    /// What it took.
    pub work: Work,
}

/// A batch that has been through the boxes.
pub struct Search<'a> {
    decoder: &'a Decoder,
    points: &'a [RistrettoPoint],
    ballots: i64,
    /// What the ballots can still have added, after the values found so far.
    entries: i64,
    table: Arc<BoxTable>,
    boxes: Boxes,
    logs: Vec<i64>,
    /// The points that are in no box.
    far: Vec<usize>,
    work: Work,
}

impl<'a> Search<'a> {
    pub(crate) fn through_boxes(
        decoder: &'a Decoder,
        table: Arc<BoxTable>,
        points: &'a [RistrettoPoint],
        batch: Batch,
    ) -> Result<Self, Corrupt> {
        let ballots = i64::from(batch.ballots);
        let mut search = Self {
            decoder,
            points,
            ballots,
            entries: ballots.saturating_mul(batch.values_per_ballot.into()),
            boxes: Boxes::new(&decoder.fields, &table.sides, ballots),
            table,
            logs: vec![0; points.len()],
            far: Vec::new(),
            work: Work::default(),
        };
        for start in (0..points.len()).step_by(SLAB) {
            let far = search.move_boxes((start..points.len().min(start + SLAB)).collect())?;
            search.far.extend(far);
        }
        Ok(search)
    }

    /// What it has taken so far.
    pub fn work(&self) -> Work {
        Work { kangaroo_logs: self.far.len(), box_size: self.table.size(), ..self.work }
    }

    /// Finds the logs that are left.
    pub fn send_kangaroos(mut self) -> Result<Decoded, Corrupt> {
        let lowest = lowest(&self.decoder.fields);
        let shift = vartime_mul_base(lowest);
        let targets: Vec<_> = self.far.iter().map(|&index| self.points[index] - shift).collect();
        let caught = kangaroo::solve(&targets)
            .map_err(|Corrupt { steps }| Corrupt { steps: steps + self.work.steps() })?;
        self.work.kangaroo_steps = caught.steps;
        let work = self.work();
        for (index, log) in std::mem::take(&mut self.far).into_iter().zip(caught.logs) {
            self.accept(index, log + lowest)?;
        }
        Ok(Decoded { logs: self.logs, work })
    }

    /// Looks for the `open` points in every box, and returns those that are in none.
    fn move_boxes(&mut self, mut open: Vec<usize>) -> Result<Vec<usize>, Corrupt> {
        let mut tried = 0;
        while !open.is_empty() {
            // The open points all lie in later boxes. There must be some, and entries to get there.
            let next = self.boxes.get(tried, 1).first();
            let needed = next.map(|giant| giant.fewest_ballots * open.len() as i64);
            let needed = needed.filter(|&needed| needed <= self.entries).ok_or(self.corrupt())?;
            if tried == MAX_BOXES {
                if !self.grows(open.len() as u64 * KANGAROO_STEPS) {
                    self.entries -= needed;
                    break;
                }
                tried = 0;
                continue;
            }

            // Rounds lengthen with the search, so overshooting a point's box wastes at most a fifth.
            let count = (tried / 4).max(tried.min(TASK / open.len())).clamp(1, TASK);
            let giants = self.boxes.get(tried, count.min(MAX_BOXES - tried));
            let steps = (giants.len() * open.len()) as u64;
            let logs = look_up(&self.table, giants, self.points, &open);
            tried += giants.len();
            self.work.box_steps += steps;

            for (index, log) in std::mem::take(&mut open).into_iter().zip(logs) {
                match log {
                    Some(log) => self.entries -= self.accept(index, log)?,
                    None => open.push(index),
                }
            }
            // No table is large enough to save the first box.
            if tried > 1 && self.grows(steps) {
                tried = 0;
            }
        }
        if self.entries < 0 { Err(self.corrupt()) } else { Ok(open) }
    }

    /// Whether the search now has a larger table, and so new boxes.
    fn grows(&mut self, regret: u64) -> bool {
        let table = self.decoder.regret(regret, &mut self.work);
        let grown = table.bits > self.table.bits;
        if grown {
            self.boxes = Boxes::new(&self.decoder.fields, &table.sides, self.ballots);
            self.table = table;
        }
        grown
    }

    /// Records a log that the batch can reach, and returns the fewest ballots that do.
    fn accept(&mut self, index: usize, log: i64) -> Result<i64, Corrupt> {
        self.logs[index] = log;
        let fewest = fewest_ballots(&self.decoder.fields, log);
        fewest.filter(|&fewest| fewest <= self.ballots).ok_or(self.corrupt())
    }

    fn corrupt(&self) -> Corrupt {
        Corrupt { steps: self.work.steps() }
    }
}

/// The log of each `open` point that lies in one of these boxes.
fn look_up(
    table: &BoxTable,
    giants: &[Giant],
    points: &[RistrettoPoint],
    open: &[usize],
) -> Vec<Option<i64>> {
    let task = |indices: &[usize]| -> Vec<_> {
        let mut moved = Vec::with_capacity(indices.len() * giants.len());
        for &index in indices {
            moved.extend(giants.iter().map(|giant| points[index] - giant.point));
        }
        let hits: Vec<_> = (moved.iter().zip(fingerprints(&moved)).zip(giants.iter().cycle()))
            .map(|((point, print), giant)| Some(giant.offset + table.find(point, print)?))
            .collect();
        hits.chunks(giants.len()).map(|own| own.iter().find_map(|&hit| hit)).collect()
    };
    open.par_chunks(TASK.div_ceil(giants.len())).flat_map_iter(task).collect()
}
