//! These sit inside the crate because several need what it never exports: a chosen secret, errors
//! of zero, and values before rounding.

mod integers;
mod kernels;
mod limits;
mod noise;
mod reference;
mod round_trip;
mod secrecy;
mod vectors;

use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use crate::{Group, Params, Record, Secret, decode, request};

const CATALOG_HASH: [u8; 32] = [0xca; 32];

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

fn params(shard_size: u32, symbols: u32, blocks: u32) -> Params {
    Params::new(shard_size, symbols, blocks).unwrap()
}

/// A record of full length that no other place has.
fn creative(params: &Params, shard: usize, index: usize) -> Vec<u8> {
    let mut bytes = vec![0; params.record_bytes()];
    rng((shard << 16 | index) as u64).fill_bytes(&mut bytes);
    bytes
}

/// A server with all groups of a catalog.
struct Catalog {
    params: Params,
    groups: Vec<Group>,
    seeds: Vec<u8>,
    masks: Vec<u8>,
}

impl Catalog {
    fn full(params: Params) -> Self {
        Self::new(params, |shard, index| Some(creative(&params, shard, index)))
    }

    fn new(params: Params, content: impl Fn(usize, usize) -> Option<Vec<u8>>) -> Self {
        let mut seeds = vec![0; 32 * params.groups()];
        rng(u64::MAX).fill_bytes(&mut seeds);
        let build = |(group, seed): (usize, &[u8])| {
            let shards = (group * params.shards_per_group()..).take(params.shards_per_group());
            let creatives: Vec<_> = shards
                .flat_map(|shard| (0..params.shard_size()).map(move |index| (shard, index)))
                .filter_map(|(shard, index)| Some((shard, index, content(shard, index)?)))
                .collect();
            let records: Vec<_> = creatives
                .iter()
                .map(|(shard, index, bytes)| Record {
                    shard: *shard as u32,
                    index: *index as u32,
                    bytes,
                })
                .collect();
            Group::build(&params, group as u32, seed, &records).unwrap()
        };
        let groups: Vec<_> = seeds.chunks(32).enumerate().map(build).collect();
        let masks = groups.iter().flat_map(|group| group.mask().to_vec()).collect();
        Self { params, groups, seeds, masks }
    }

    fn ask(&self, choices: &[i32], seed: u64) -> (Vec<u8>, Secret) {
        request(&self.params, &CATALOG_HASH, choices, &mut rng(seed)).unwrap()
    }

    fn answer(&self, request: &[u8]) -> Vec<u8> {
        self.groups.iter().flat_map(|group| group.answer(&[request]).unwrap().concat()).collect()
    }

    fn open(&self, secret: &Secret, choices: &[i32], answer: &[u8]) -> Vec<Option<Vec<u8>>> {
        decode(&self.params, secret, choices, &self.seeds, &self.masks, answer).unwrap()
    }

    fn fetch(&self, choices: &[i32], seed: u64) -> Vec<Option<Vec<u8>>> {
        let (request, secret) = self.ask(choices, seed);
        self.open(&secret, choices, &self.answer(&request))
    }
}
