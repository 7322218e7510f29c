//! A packing's table, and when it grows.

use std::sync::{Arc, Mutex};

use curve25519_dalek::RistrettoPoint;

use crate::packing::Field;
use crate::search::{Batch, Decoded, Search, Work};
use crate::table::{self, BoxTable};
use crate::{Corrupt, kangaroo, lock};

const FIRST_BITS: u32 = 8;
/// A table grows fourfold.
const GROWTH_BITS: u32 = 2;
/// Packings whose tables the process keeps.
const KEPT: usize = 4;

/// Finds the logs of values with one packing, and keeps its table from batch to batch.
///
/// The table starts small. It grows once searching without the next size has cost as many steps as
/// building that size, so small batches never wait for a large table, and large ones soon have it.
pub struct Decoder {
    pub(crate) fields: Vec<Field>,
    kept: Mutex<Kept>,
}

struct Kept {
    table: Arc<BoxTable>,
    /// Steps that a larger table might have saved.
    regret: u64,
}

impl Decoder {
    /// A decoder with a table of its own.
    ///
    /// # Panics
    /// Unless there are fields, each with a cap and room for its noise, and at most 2^44 values.
    pub fn new(fields: &[Field]) -> Self {
        let values = fields.iter().try_fold(1, |values: i64, field| {
            let sound = field.cap > 0 && (0..field.radix).contains(&(2 * field.headroom));
            values.checked_mul(field.radix).filter(|&values| sound && values <= kangaroo::RANGE)
        });
        assert!(!fields.is_empty() && values.is_some(), "the fields cannot be decoded");
        let table = Arc::new(BoxTable::build(fields, FIRST_BITS));
        Self { fields: fields.to_vec(), kept: Mutex::new(Kept { table, regret: 0 }) }
    }

    /// The process's decoder for these fields. It panics as [`Decoder::new`] does.
    pub fn shared(fields: &[Field]) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Decoder>>> = Mutex::new(Vec::new());
        let mut recent = lock(&RECENT);
        let decoder = match recent.iter().position(|decoder| decoder.fields == fields) {
            Some(position) => recent.remove(position),
            None => Arc::new(Self::new(fields)),
        };
        recent.insert(0, Arc::clone(&decoder));
        recent.truncate(KEPT);
        decoder
    }

    /// The log of every point. Each is confirmed, and within what the batch can add up to.
    pub fn decode(&self, points: &[RistrettoPoint], batch: Batch) -> Result<Decoded, Corrupt> {
        self.search_boxes(points, batch)?.send_kangaroos()
    }

    /// The first half of [`Decoder::decode`], which finds all but the largest values.
    pub fn search_boxes<'a>(
        &'a self,
        points: &'a [RistrettoPoint],
        batch: Batch,
    ) -> Result<Search<'a>, Corrupt> {
        let table = Arc::clone(&lock(&self.kept).table);
        Search::through_boxes(self, table, points, batch)
    }

    /// Notes `steps` that a larger table might save, and builds it if it is due.
    pub(crate) fn regret(&self, steps: u64, work: &mut Work) -> Arc<BoxTable> {
        let mut kept = lock(&self.kept);
        kept.regret += steps;
        let bits = table::MAX_BITS.min(kept.table.bits + GROWTH_BITS);
        if kept.regret >= 1 << bits && table::sides(&self.fields, bits) != kept.table.sides {
            kept.regret = 0;
            // Other batches go on with the old table meanwhile.
            drop(kept);
            let table = BoxTable::build(&self.fields, bits);
            work.table_steps += table.size() as u64;
            kept = lock(&self.kept);
            if table.bits > kept.table.bits {
                kept.table = Arc::new(table);
            }
        }
        Arc::clone(&kept.table)
    }
}
