//! The operator's steps. It holds no key.

use std::collections::{BTreeMap, BTreeSet};

use blindtab_group::codec::Reader;
use fhe::bfv::Ciphertext;
use rand_chacha::ChaCha20Rng;
use rand_core::{CryptoRng, SeedableRng};

use super::bfv::{self, Evaluator};
use super::{MAX_DRIVERS, Mode, Request, SLOTS, table};
use crate::error::within;
use crate::map::City;
use crate::{RideError, VERSION, random};

/// Random, distinct seats for `count` drivers, in as few batches as hold them. The answer lists
/// replies by seat, so this also shuffles them. A driver must learn no seat but her own.
pub fn assign_seats(
    city: &City,
    mode: Mode,
    count: usize,
    rng: &mut impl CryptoRng,
) -> Result<Vec<u32>, RideError> {
    within("the number of drivers", count, 0, MAX_DRIVERS)?;
    let stream = &mut ChaCha20Rng::from_seed(*random::seed(rng));
    let (groups, size) = match mode {
        Mode::Table | Mode::S1 => (MAX_DRIVERS, MAX_DRIVERS),
        Mode::S2 | Mode::S3 => (SLOTS / city.dimensions(), bfv::batch_size(city.dimensions())),
    };
    let mut seats = Vec::with_capacity(count);
    for batch in 0..count.div_ceil(size) {
        let mut free: Vec<_> = (batch * groups..(batch + 1) * groups).map(|n| n as u32).collect();
        for _ in 0..size.min(count - seats.len()) {
            seats.push(free.swap_remove(random::below(free.len() as u64, stream) as usize));
        }
    }
    random::shuffle(&mut seats, stream);
    Ok(seats)
}

/// Takes one request's replies as they come, and makes the answer for the rider.
pub struct Combiner {
    mode: Mode,
    seats: BTreeSet<u32>,
    work: Work,
}

enum Work {
    Table(BTreeMap<u32, table::Entry>),
    Bfv { evaluator: Evaluator, dimensions: usize, batches: BTreeMap<u32, Batch> },
}

struct Batch {
    seats: BTreeSet<u32>,
    sum: Ciphertext,
}

impl Combiner {
    /// Starts on a whole request.
    pub fn new(city: &City, request: &[u8]) -> Result<Self, RideError> {
        let Request { mode, body, .. } = Request::read(city, request)?;
        let dimensions = city.dimensions();
        let work = if mode == Mode::Table {
            Work::Table(BTreeMap::new())
        } else {
            let evaluator = Evaluator::new(body, dimensions)?;
            Work::Bfv { evaluator, dimensions, batches: BTreeMap::new() }
        };
        Ok(Self { mode, seats: BTreeSet::new(), work })
    }

    /// Adds a reply. One that is refused changes nothing.
    pub fn add(&mut self, seat: u32, reply: &[u8]) -> Result<(), RideError> {
        within("the number of drivers", self.seats.len() + 1, 0, MAX_DRIVERS)?;
        if self.seats.contains(&seat) {
            return Err(RideError::Request("this seat has already replied"));
        }
        Reader::new("the reply", reply).version(VERSION)?;
        let mut reader = Reader::exact("the reply", reply, self.mode.reply_bytes())?;
        reader.version(VERSION)?;

        match &mut self.work {
            Work::Table(entries) => drop(entries.insert(seat, *reader.array()?)),
            Work::Bfv { evaluator, dimensions, batches } => {
                let mut reply = Evaluator::read_reply(reader.bytes(bfv::REPLY_BYTES)?)?;
                if self.mode == Mode::S3 {
                    reply = evaluator.mask(reply, seat);
                }
                let alone = self.mode == Mode::S1;
                let number = if alone { seat } else { bfv::batch_of(seat, *dimensions) };
                if let Some(batch) = batches.get_mut(&number) {
                    let size = bfv::batch_size(*dimensions);
                    within("the number of drivers in a batch", batch.seats.len() + 1, 1, size)?;
                    batch.seats.insert(seat);
                    batch.sum += &reply;
                } else {
                    batches.insert(number, Batch { seats: [seat].into(), sum: reply });
                }
            }
        }
        self.seats.insert(seat);
        Ok(())
    }

    /// The answer.
    pub fn finish(self, rng: &mut impl CryptoRng) -> Vec<u8> {
        let mut answer = vec![VERSION, self.mode as u8];
        match self.work {
            Work::Table(entries) => {
                answer.extend((entries.len() as u32).to_le_bytes());
                for (seat, entry) in entries {
                    answer.extend(seat.to_le_bytes());
                    answer.extend(entry);
                }
            }
            Work::Bfv { evaluator, batches, .. } => {
                answer.extend((batches.len() as u32).to_le_bytes());
                for Batch { seats, sum } in batches.into_values() {
                    answer.extend((seats.len() as u32).to_le_bytes());
                    answer.extend(seats.into_iter().flat_map(u32::to_le_bytes));
                    evaluator.finish(sum, rng, &mut answer);
                }
            }
        }
        answer
    }
}
