//! From creatives to plaintext polynomials.

use rayon::prelude::*;

use super::rns::Poly;
use super::slab::Slab;
use crate::lanes::{BABY_STEPS, slot_table};
use crate::ring::{N, PLAIN};
use crate::wire::SYMBOL_BITS;
use crate::xof::whiten;
use crate::{Params, PirError};

/// A creative and its place.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// Its shard, counted across the whole catalog.
    pub shard: u32,
    /// Its place in the shard.
    pub index: u32,
    /// Its content, without padding.
    pub bytes: &'a [u8],
}

/// A block's creatives by `lane·h + position`.
pub type Places<'a> = Vec<Option<&'a [u8]>>;

/// Sorts a group's records into its blocks.
pub fn place<'a>(
    params: &Params,
    group: usize,
    records: &[Record<'a>],
) -> Result<Vec<Places<'a>>, PirError> {
    let (h, lanes) = (params.lane_size(), params.shards_per_group());
    let mut blocks = vec![vec![None; N]; params.blocks_per_group()];
    for &Record { shard, index, bytes } in records {
        let refuse = |problem| Err(PirError::Record { shard, index, problem });
        let (shard, index) = (shard as usize, index as usize);
        if shard / lanes != group {
            return refuse("belongs to another group");
        }
        if index >= params.shard_size() {
            return refuse("is past the end of its shard");
        }
        if bytes.len() > params.record_bytes() {
            return refuse("is longer than a record");
        }
        if blocks[index / h][shard % lanes * h + index % h].replace(bytes).is_some() {
            return refuse("is given twice");
        }
    }
    Ok(blocks)
}

/// A block's records, padded and whitened.
pub struct Plaintexts {
    bytes: Slab<u8>,
    stride: usize,
    slots: Vec<u16>,
    lane_size: usize,
}

impl Plaintexts {
    /// `first_index` is the index, in its shard, of each lane's first record.
    pub fn new(
        params: &Params,
        places: &Places,
        first_index: usize,
        seed: &[u8],
    ) -> Result<Self, PirError> {
        let (h, length) = (params.lane_size(), params.record_bytes());
        // An odd number of cache lines spreads a column over all cache sets. The spare bytes let
        // the last symbol be read as a whole word.
        let stride = ((length + 4).div_ceil(64) | 1) * 64;
        let mut bytes = Slab::new(N * stride)?;
        bytes.par_chunks_mut(stride).zip(places).enumerate().for_each(|(i, (record, creative))| {
            let creative = creative.unwrap_or_default();
            record[..creative.len()].copy_from_slice(creative);
            whiten(&mut record[..length], i / h, first_index + i % h, seed);
        });
        Ok(Self { bytes, stride, slots: slot_table(params), lane_size: h })
    }

    /// Writes the coefficients, modulo `p`, of `M_u`: position `x` of each lane holds symbol `u` of
    /// the lane's record `x + u mod 64`.
    pub fn column(&self, u: usize, out: &mut Poly) {
        let (h, bit) = (self.lane_size, u * SYMBOL_BITS);
        for (lane, slots) in self.bytes.chunks(h * self.stride).zip(self.slots.chunks(h)) {
            for (x, &slot) in slots.iter().enumerate() {
                let start = ((x + u % BABY_STEPS) & (h - 1)) * self.stride + bit / 8;
                let word = lane[start..].first_chunk().expect("the stride has spare bytes");
                out[usize::from(slot) % N] =
                    (u32::from_le_bytes(*word) >> (bit % 8)) % (1 << SYMBOL_BITS);
            }
        }
        PLAIN.inverse(out);
    }
}
