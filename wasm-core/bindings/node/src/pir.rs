//! Private retrieval of creatives: the device's half and the server's.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use blindtab_bridge::{Background, Result, coded, in_background, rng};
use blindtab_pir::{Group, Params, PirError, Record, Secret};
use napi::bindgen_prelude::{AsyncTask, Int32Array, Uint8Array};
use napi_derive::napi;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The shape of a catalog's database.
#[napi(object)]
pub struct PirParams {
    /// Records in a shard.
    pub shard_size: f64,
    /// Symbols of 23 bits in a record.
    pub symbols: f64,
    /// Blocks of 4,096 records.
    pub blocks: f64,
}

impl PirParams {
    fn checked(&self) -> Result<Params> {
        Params::from_numbers(self.shard_size, self.symbols, self.blocks).map_err(coded)
    }
}

/// The sizes that follow from the parameters.
#[napi(object)]
pub struct PirShape {
    /// The most records that one request fetches.
    pub shards: u32,
    /// Parts that are built and answered alone.
    pub groups: u32,
    /// Shard `s` is in group `floor(s / shardsPerGroup)`.
    pub shards_per_group: u32,
    /// A creative with its padding.
    pub record_bytes: u32,
    /// A request with its header.
    pub request_bytes: u32,
    /// An answer from all groups.
    pub answer_bytes: u32,
    /// One group's mask.
    pub mask_bytes: u32,
}

/// A request, and the secret that opens its answer.
#[napi(object)]
pub struct PirRequest {
    /// What to send.
    pub request: Uint8Array,
    /// What to keep, and to erase after decoding.
    pub secret: Uint8Array,
}

/// A creative and its place.
#[napi(object)]
pub struct PirRecord {
    /// Its shard, counted across the whole catalog.
    pub shard: u32,
    /// Its place in the shard.
    pub index: u32,
    /// Its content, without padding.
    pub bytes: Uint8Array,
}

/// Checks the parameters and gives the sizes that follow from them.
#[napi]
pub fn pir_shape(params: PirParams) -> Result<PirShape> {
    let params = params.checked()?;
    Ok(PirShape {
        shards: params.shards() as u32,
        groups: params.groups() as u32,
        shards_per_group: params.shards_per_group() as u32,
        record_bytes: params.record_bytes() as u32,
        request_bytes: params.request_bytes() as u32,
        answer_bytes: params.answer_bytes() as u32,
        mask_bytes: params.mask_bytes() as u32,
    })
}

/// The smallest shape that holds a catalog in about `perDay` shards (16 to 32).
#[napi]
pub fn pir_plan(ads: u32, longest_creative: u32, per_day: u32) -> Result<PirParams> {
    let params = Params::plan(ads, longest_creative, per_day).map_err(coded)?;
    Ok(PirParams {
        shard_size: params.shard_size() as f64,
        symbols: params.symbols() as f64,
        blocks: params.blocks() as f64,
    })
}

/// Asks for one index of each shard, or -1 for none, under a fresh secret.
#[napi(ts_return_type = "Promise<PirRequest>")]
pub fn pir_request(
    params: PirParams,
    catalog_hash: Uint8Array,
    choices: Int32Array,
) -> AsyncTask<Background<PirRequest>> {
    in_background(move || {
        let (request, secret) =
            blindtab_pir::request(&params.checked()?, &catalog_hash, &choices, &mut rng())
                .map_err(coded)?;
        Ok(PirRequest { request: request.into(), secret: secret.to_bytes().to_vec().into() })
    })
}

/// Each shard's padded record, or null. The caller checks its padding and its hash.
#[napi(ts_return_type = "Promise<(Uint8Array | null)[]>")]
pub fn pir_decode(
    params: PirParams,
    secret: Uint8Array,
    choices: Int32Array,
    seeds: Uint8Array,
    masks: Uint8Array,
    answer: Uint8Array,
) -> AsyncTask<Background<Vec<Option<Uint8Array>>>> {
    in_background(move || {
        let secret = Secret::from_bytes(&secret).map_err(coded)?;
        let records =
            blindtab_pir::decode(&params.checked()?, &secret, &choices, &seeds, &masks, &answer)
                .map_err(coded)?;
        Ok(records.into_iter().map(|record| record.map(Into::into)).collect())
    })
}

/// Checks a request's version, length and residues. Returns the catalog hash in its header.
#[napi(catch_unwind)]
pub fn pir_check_request(params: PirParams, request: &[u8]) -> Result<Uint8Array> {
    Ok(blindtab_pir::check_request(&params.checked()?, request).map_err(coded)?.into())
}

/// Runs a build on threads of its own. In the shared pool, answers and ballots would wait for it.
fn building<T: Send>(
    records: &[PirRecord],
    build: impl FnOnce(&[Record]) -> std::result::Result<T, PirError> + Send,
) -> Result<T> {
    static POOL: LazyLock<ThreadPool> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().expect("the system starts threads"));
    let records: Vec<_> = records
        .iter()
        .map(|record| Record { shard: record.shard, index: record.index, bytes: &record.bytes })
        .collect();
    POOL.install(|| build(&records)).map_err(coded)
}

/// The mask that `PirGroup.build` would give, in a third of the memory.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn pir_mask(
    params: PirParams,
    group: u32,
    seed: Uint8Array,
    records: Vec<PirRecord>,
) -> AsyncTask<Background<Uint8Array>> {
    in_background(move || {
        let (params, seed) = (params.checked()?, &*seed);
        Ok(building(&records, |records| blindtab_pir::mask(&params, group, seed, records))?.into())
    })
}

/// One group of a catalog, ready to answer.
#[napi]
pub struct PirGroup {
    // napi keeps `self` borrowed until an answer settles, so `release` cannot take `&mut self`.
    group: Mutex<Option<Arc<Group>>>,
}

#[napi]
impl PirGroup {
    /// Builds a group from its records, which must not change until the promise settles.
    #[napi(ts_return_type = "Promise<PirGroup>")]
    pub fn build(
        params: PirParams,
        group: u32,
        seed: Uint8Array,
        records: Vec<PirRecord>,
    ) -> AsyncTask<Background<PirGroup>> {
        in_background(move || {
            let (params, seed) = (params.checked()?, &*seed);
            let group = building(&records, |records| Group::build(&params, group, seed, records))?;
            Ok(Self { group: Mutex::new(Some(Arc::new(group))) })
        })
    }

    /// The public file that devices need to decode this group's answers.
    #[napi]
    pub fn mask(&self) -> Result<Uint8Array> {
        Ok(self.held().as_ref().ok_or_else(released)?.mask().to_vec().into())
    }

    /// This group's part of each answer. One malformed request rejects the whole call.
    #[napi(ts_return_type = "Promise<Uint8Array[]>")]
    pub fn answer(&self, requests: Vec<Uint8Array>) -> AsyncTask<Background<Vec<Uint8Array>>> {
        let group = self.held().clone();
        in_background(move || {
            let requests: Vec<&[u8]> = requests.iter().map(|request| &**request).collect();
            let parts = group.ok_or_else(released)?.answer(&requests).map_err(coded)?;
            Ok(parts.into_iter().map(Into::into).collect())
        })
    }

    /// Frees the group's memory as soon as the answers under way are done.
    #[napi]
    pub fn release(&self) {
        self.held().take();
    }
}

impl PirGroup {
    fn held(&self) -> MutexGuard<'_, Option<Arc<Group>>> {
        self.group.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn released() -> napi::Error<&'static str> {
    napi::Error::new("released", "this PIR group was released")
}
