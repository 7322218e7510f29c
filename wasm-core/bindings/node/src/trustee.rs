//! Key shares, decryption shares and totals.

use blindtab_ballot::trustee::{self, Batch, EpochSeed, Holder, TrusteeError};
use blindtab_ballot::{COUNTERS, Origin, Tag};
use blindtab_group::codec::{self, DecodeError, Reader};
use napi::bindgen_prelude::{AsyncTask, Int32Array, Uint8Array};
use napi_derive::napi;
use rand_core::Rng;

use crate::ballot::Rules;
use blindtab_bridge::{Background, Result, coded, in_background, rng};

/// The tags of one day's ballots in one bucket.
#[napi(object)]
#[allow(missing_docs)]
pub struct TagGroup {
    pub day: u32,
    pub bucket: u32,
    /// 96 bytes for each ballot.
    pub tags: Uint8Array,
}

/// The tag of one noise ballot.
#[napi(object)]
#[allow(missing_docs)]
pub struct NoiseTag {
    /// The trustee's index in the manifest.
    pub trustee: u32,
    pub serial: Uint8Array,
    pub tag: Uint8Array,
}

/// All that a trustee sees of a batch. Errors count tags from 0, through the groups and then the
/// noise.
#[napi(object)]
#[allow(missing_docs)]
pub struct BatchTags {
    pub groups: Vec<TagGroup>,
    pub noise: Vec<NoiseTag>,
}

impl BatchTags {
    fn read(&self, manifest_id: &[u8]) -> std::result::Result<Batch, TrusteeError> {
        let count = |group: &TagGroup| group.tags.len().div_ceil(Tag::BYTES);
        Batch::check_size(self.groups.iter().map(count).sum::<usize>() + self.noise.len())?;
        let mut tags = Vec::new();
        for group in &self.groups {
            let origin = Origin::Ballot { day: group.day, bucket: group.bucket };
            for tag in
                Reader::new("tag list", &group.tags).arrays::<{ Tag::BYTES }>(count(group))?
            {
                tags.push((origin, Tag::from_bytes(tag)?));
            }
        }
        for noise in &self.noise {
            let serial = *codec::array("serial", &noise.serial)?;
            let origin = Origin::Noise { trustee: noise.trustee, serial };
            tags.push((origin, Tag::from_bytes(&noise.tag)?));
        }
        Ok(Batch { manifest_id: *codec::array("manifest id", manifest_id)?, tags })
    }
}

/// Draws the 32-byte seed of an epoch's key share, or of one noise ballot.
#[napi]
pub fn new_seed() -> Uint8Array {
    let mut seed = vec![0; 32];
    rng().fill_bytes(&mut seed);
    seed.into()
}

/// A trustee's share of the epoch's keys, with its proof of possession. `context` is the hash of
/// the epoch's plan, and `signer` the trustee's public signing key.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn make_key_share(
    rules: Rules,
    context: Uint8Array,
    signer: Uint8Array,
    seed: &[u8],
) -> AsyncTask<Background<Uint8Array>> {
    let seed = EpochSeed::from_bytes(seed);
    in_background(move || {
        let holder = holder(&context, &signer).map_err(coded)?;
        Ok(seed.map_err(coded)?.key_share(&rules.check()?, &holder).into())
    })
}

/// Rejects with `bad_key_share` unless this trustee knows the secrets of this share.
#[napi(ts_return_type = "Promise<void>")]
pub fn check_key_share(
    rules: Rules,
    context: Uint8Array,
    signer: Uint8Array,
    share: Uint8Array,
) -> AsyncTask<Background<()>> {
    in_background(move || {
        let holder = holder(&context, &signer).map_err(coded)?;
        trustee::check_key_share(&rules.check()?, &holder, &share).map_err(coded)
    })
}

/// The epoch's keys, from one checked share for each trustee.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn combine_key_shares(
    rules: Rules,
    shares: Vec<Uint8Array>,
) -> AsyncTask<Background<Uint8Array>> {
    in_background(move || {
        Ok(trustee::combine_key_shares(&rules.check()?, &slices(&shares)).map_err(coded)?.into())
    })
}

/// Rejects with `bad_tag` or `repeated_key`.
#[napi(ts_return_type = "Promise<void>")]
pub fn check_batch_tags(manifest_id: Uint8Array, batch: BatchTags) -> AsyncTask<Background<()>> {
    in_background(move || {
        batch.read(&manifest_id).and_then(|batch| batch.check(&mut rng())).map(drop).map_err(coded)
    })
}

/// A trustee's answer to a batch, whose tags it checks and adds up itself. The same arguments give
/// the same bytes. Mark the batch spent before sending them.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn make_decryption_share(
    rules: Rules,
    manifest_id: Uint8Array,
    seed: &[u8],
    key_share: Uint8Array,
    batch: BatchTags,
) -> AsyncTask<Background<Uint8Array>> {
    let seed = EpochSeed::from_bytes(seed);
    in_background(move || {
        let (rules, seed) = (rules.check()?, seed.map_err(coded)?);
        let batch = batch.read(&manifest_id).and_then(|batch| batch.check(&mut rng()));
        let share = batch.and_then(|batch| seed.decryption_share(&rules, &key_share, &batch));
        Ok(share.map_err(coded)?.into())
    })
}

/// Rejects with `bad_share` unless `share` answers this batch under this key share.
#[napi(ts_return_type = "Promise<void>")]
pub fn check_decryption_share(
    rules: Rules,
    manifest_id: Uint8Array,
    key_share: Uint8Array,
    batch: BatchTags,
    share: Uint8Array,
) -> AsyncTask<Background<()>> {
    in_background(move || {
        let batch = batch.read(&manifest_id).map_err(coded)?;
        trustee::check_decryption_share(&rules.check()?, &key_share, &batch, &share).map_err(coded)
    })
}

/// Eight counts for each slot: views, clicks, conversions, the first of each, views by interest and
/// views by search. `sum` includes the noise; `ballots` does not count it. Rejects with
/// `corrupt_batch` if so many ballots cannot add up to the sum.
#[napi(ts_return_type = "Promise<Int32Array>")]
pub fn open_batch(
    rules: Rules,
    sum: Uint8Array,
    shares: Vec<Uint8Array>,
    ballots: u32,
) -> AsyncTask<Background<Int32Array>> {
    in_background(move || {
        let totals = trustee::open(&rules.check()?, &sum, &slices(&shares), ballots);
        Ok(Int32Array::new(totals.map_err(coded)?.into_flattened()))
    })
}

/// Rejects with `bad_totals` unless `totals`, laid out as `openBatch` gives them, are the sum's.
/// With `slots` it looks at those slots alone.
#[napi(ts_return_type = "Promise<void>")]
pub fn check_totals(
    rules: Rules,
    sum: Uint8Array,
    shares: Vec<Uint8Array>,
    totals: Int32Array,
    slots: Option<Vec<u32>>,
) -> AsyncTask<Background<()>> {
    in_background(move || {
        let rules = rules.check()?;
        let (rows, []) = totals.as_chunks::<COUNTERS>() else {
            return Err(coded(TrusteeError::Totals("each slot needs eight counts".into())));
        };
        let slots = slots.map_or_else(|| (0..rules.ads()).collect(), indices);
        trustee::check_totals(&rules, &sum, &slices(&shares), rows, &slots).map_err(coded)
    })
}

/// The sum with the identity in every slot but these. With the shares, it opens these slots alone.
#[napi(catch_unwind)]
pub fn mask_sum(rules: Rules, sum: &[u8], slots: Vec<u32>) -> Result<Uint8Array> {
    Ok(trustee::mask_sum(&rules.check()?, sum, &indices(slots)).map_err(coded)?.into())
}

fn holder(context: &[u8], signer: &[u8]) -> std::result::Result<Holder, DecodeError> {
    let context = *codec::array("context", context)?;
    Ok(Holder { context, signer: *codec::array("public signing key", signer)? })
}

fn slices(arrays: &[Uint8Array]) -> Vec<&[u8]> {
    arrays.iter().map(AsRef::as_ref).collect()
}

fn indices(slots: Vec<u32>) -> Vec<usize> {
    slots.into_iter().map(|slot| slot as usize).collect()
}
