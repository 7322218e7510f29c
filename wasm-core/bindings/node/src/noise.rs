//! Noise ballots and their audits.

use blindtab_ballot::noise::{self, NoiseSeed, NoiseTerms};
use blindtab_ballot::{self as ballot, Tag};
use blindtab_group::codec;
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi_derive::napi;

use crate::ballot::Rules;
use blindtab_bridge::{Background, Result, coded, in_background};

/// What a trustee publishes of its noise.
#[napi(object)]
pub struct NoiseBallot {
    /// 96 bytes.
    pub tag: Uint8Array,
    /// In the format of a sum of ballots.
    pub sum: Uint8Array,
}

/// The noise ballot of this seed, for the trustee at this index in the manifest. `serial` has 16
/// bytes. The same arguments give the same bytes.
#[napi(ts_return_type = "Promise<NoiseBallot>")]
pub fn make_noise_ballot(
    rules: Rules,
    manifest_id: Uint8Array,
    keys: Uint8Array,
    trustee: u32,
    serial: Uint8Array,
    seed: &[u8],
) -> AsyncTask<Background<NoiseBallot>> {
    let seed = NoiseSeed::from_bytes(seed);
    in_background(move || {
        let rules = rules.check()?;
        let terms = terms(&rules, &manifest_id, &keys, trustee, &serial)?;
        let noise::NoiseBallot { tag, sum } = seed.map_err(coded)?.ballot(&terms).map_err(coded)?;
        Ok(NoiseBallot { tag: tag.as_bytes().into(), sum: sum.into() })
    })
}

/// The first 32 bytes of the tag that this seed gives.
#[napi]
pub fn noise_key(seed: &[u8]) -> Result<Uint8Array> {
    Ok(NoiseSeed::from_bytes(seed).map_err(coded)?.key().into())
}

/// Rejects with `bad_noise` unless the revealed seed gives this tag and sum.
#[napi(ts_return_type = "Promise<void>")]
#[allow(clippy::too_many_arguments)]
pub fn audit_noise_ballot(
    rules: Rules,
    manifest_id: Uint8Array,
    keys: Uint8Array,
    trustee: u32,
    serial: Uint8Array,
    seed: Uint8Array,
    tag: Uint8Array,
    sum: Uint8Array,
) -> AsyncTask<Background<()>> {
    in_background(move || {
        let rules = rules.check()?;
        let terms = terms(&rules, &manifest_id, &keys, trustee, &serial)?;
        let ballot =
            noise::NoiseBallot { tag: Tag::from_bytes(&tag).map_err(coded)?, sum: sum.to_vec() };
        NoiseSeed::from_bytes(&seed).map_err(coded)?.audit(&terms, &ballot).map_err(coded)
    })
}

fn terms<'a>(
    rules: &'a ballot::Rules,
    manifest_id: &[u8],
    keys: &'a [u8],
    trustee: u32,
    serial: &[u8],
) -> Result<NoiseTerms<'a>> {
    let manifest_id = *codec::array("manifest id", manifest_id).map_err(coded)?;
    let serial = *codec::array("serial", serial).map_err(coded)?;
    Ok(NoiseTerms { rules, manifest_id, keys, trustee, serial })
}
