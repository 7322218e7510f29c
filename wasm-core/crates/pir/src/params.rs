//! The three numbers that a catalog fixes, and every size that follows from them.

use crate::PirError;
use crate::ring::N;
use crate::wire::{ANSWER_BITS, BLOCK_BYTES, HEADER_BYTES, KEY_BYTES, MASK_BITS, SYMBOL_BITS};

const MIN_SHARD_SIZE: usize = 128;
/// Twice this would make one request in 2^24 fail to decode.
const MAX_SHARD_SIZE: usize = 4096;
const MAX_SHARDS: usize = 32;
const MAX_SYMBOLS: usize = 14_336;
const MAX_CREATIVE_BYTES: usize = 40_960;

/// The shape of a catalog's database, known to be within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Params {
    shard_size: usize,
    symbols: usize,
    blocks: usize,
}

fn require(holds: bool, rule: &'static str) -> Result<(), PirError> {
    if holds { Ok(()) } else { Err(PirError::Params(rule)) }
}

impl Params {
    /// Checks `m` records a shard, `S` symbols a record, and a number of 4,096-record blocks.
    pub fn new(shard_size: u32, symbols: u32, blocks: u32) -> Result<Self, PirError> {
        let [shard_size, symbols, blocks] = [shard_size, symbols, blocks].map(|n| n as usize);
        let params = Self { shard_size, symbols, blocks };
        require(
            shard_size.is_power_of_two() && (MIN_SHARD_SIZE..=MAX_SHARD_SIZE).contains(&shard_size),
            "the shard size must be a power of two from 128 to 4,096",
        )?;
        require(
            (1..=MAX_SYMBOLS).contains(&symbols) && symbols.is_multiple_of(params.lane_size()),
            "symbols must be a multiple of the shard size (or of 2,048), up to 14,336",
        )?;
        require(
            (1..=MAX_SHARDS * shard_size / N).contains(&blocks),
            "there must be at least one block and at most 32 shards",
        )?;
        require(
            blocks.is_multiple_of(params.blocks_per_group()),
            "shards of 4,096 need an even number of blocks",
        )?;
        Ok(params)
    }

    /// [`Self::new`] for JavaScript's numbers, which must not be cut or wrapped into the limits.
    pub fn from_numbers(shard_size: f64, symbols: f64, blocks: f64) -> Result<Self, PirError> {
        let whole = [shard_size, symbols, blocks].iter().all(|number| number.fract() == 0.0);
        require(whole, "each must be a whole number")?;
        Self::new(shard_size as u32, symbols as u32, blocks as u32)
    }

    /// The smallest shape that holds `ads` creatives in about `per_day` shards.
    pub fn plan(ads: u32, longest_creative: u32, per_day: u32) -> Result<Self, PirError> {
        let [ads, longest, per_day] = [ads, longest_creative, per_day].map(|n| n as usize);
        require(ads <= MAX_SHARDS * MAX_SHARD_SIZE, "a catalog holds at most 131,072 ads")?;
        require(longest <= MAX_CREATIVE_BYTES, "a creative has at most 40,960 bytes")?;
        require((16..=MAX_SHARDS).contains(&per_day), "creatives a day must be from 16 to 32")?;
        let shard_size =
            ads.div_ceil(per_day).next_power_of_two().clamp(MIN_SHARD_SIZE, MAX_SHARD_SIZE);
        let least = Self {
            shard_size,
            symbols: (8 * longest).div_ceil(SYMBOL_BITS).max(1),
            blocks: ads.div_ceil(N).max(1),
        };
        Ok(Self {
            shard_size,
            symbols: least.symbols.next_multiple_of(least.lane_size()),
            blocks: least.blocks.next_multiple_of(least.blocks_per_group()),
        })
    }

    /// `m`: the records in a shard.
    pub fn shard_size(&self) -> usize {
        self.shard_size
    }

    /// `S`: the 23-bit symbols in a record.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The blocks of 4,096 records.
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// `k`: the shards, which is the most records that one request fetches.
    pub fn shards(&self) -> usize {
        self.groups() * self.shards_per_group()
    }

    /// The groups, each of which is built and answered alone.
    pub fn groups(&self) -> usize {
        self.blocks / self.blocks_per_group()
    }

    /// The shards in a group: one for each lane.
    pub fn shards_per_group(&self) -> usize {
        N / self.lane_size()
    }

    /// The size of a creative with its padding.
    pub fn record_bytes(&self) -> usize {
        self.symbols * SYMBOL_BITS / 8
    }

    /// The size of a request with its header.
    pub fn request_bytes(&self) -> usize {
        HEADER_BYTES + KEY_BYTES + self.blocks * BLOCK_BYTES
    }

    /// The size of an answer from all groups.
    pub fn answer_bytes(&self) -> usize {
        self.groups() * self.outputs() * N * ANSWER_BITS / 8
    }

    /// The size of one group's mask.
    pub fn mask_bytes(&self) -> usize {
        self.outputs() * N * MASK_BITS / 8
    }

    /// `h`: the records of one shard in one block. The slots form two cycles of `N / 2`.
    pub(crate) fn lane_size(&self) -> usize {
        self.shard_size.min(N / 2)
    }

    pub(crate) fn blocks_per_group(&self) -> usize {
        self.shard_size / self.lane_size()
    }

    /// The polynomials in one group's answer.
    pub(crate) fn outputs(&self) -> usize {
        self.symbols / self.lane_size()
    }
}
