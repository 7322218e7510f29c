//! The device's half of PIR.

use blindtab_bridge::{Failure, object, rng};
use blindtab_pir::{Params, Secret};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use zeroize::Zeroizing;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface PirParams { shardSize: number; symbols: number; blocks: number }
export interface PirShape {
  shards: number; groups: number; shardsPerGroup: number;
  recordBytes: number; requestBytes: number; answerBytes: number; maskBytes: number;
}
export interface PirRequest { request: Uint8Array; secret: Uint8Array }
";

#[wasm_bindgen]
extern "C" {
    /// The shape of a catalog's database.
    #[wasm_bindgen(typescript_type = "PirParams")]
    pub type PirParams;
    #[wasm_bindgen(method, getter, js_name = shardSize)]
    fn shard_size(this: &PirParams) -> f64;
    #[wasm_bindgen(method, getter)]
    fn symbols(this: &PirParams) -> f64;
    #[wasm_bindgen(method, getter)]
    fn blocks(this: &PirParams) -> f64;
}

fn checked(params: &PirParams) -> Result<Params, Failure> {
    Ok(Params::from_numbers(params.shard_size(), params.symbols(), params.blocks())?)
}

fn bytes(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

/// Checks the parameters and gives the sizes that follow from them.
#[wasm_bindgen(js_name = pirShape, unchecked_return_type = "PirShape")]
pub fn pir_shape(params: &PirParams) -> Result<JsValue, Failure> {
    let params = checked(params)?;
    Ok(object(&[
        ("shards", params.shards().into()),
        ("groups", params.groups().into()),
        ("shardsPerGroup", params.shards_per_group().into()),
        ("recordBytes", params.record_bytes().into()),
        ("requestBytes", params.request_bytes().into()),
        ("answerBytes", params.answer_bytes().into()),
        ("maskBytes", params.mask_bytes().into()),
    ]))
}

/// Asks for one index of each shard, or -1 for none, under a fresh secret.
#[wasm_bindgen(js_name = pirRequest, unchecked_return_type = "PirRequest")]
pub fn pir_request(
    params: &PirParams,
    catalog_hash: &[u8],
    choices: Vec<i32>,
) -> Result<JsValue, Failure> {
    let choices = Zeroizing::new(choices);
    let (request, secret) =
        blindtab_pir::request(&checked(params)?, catalog_hash, &choices, &mut rng())?;
    Ok(object(&[("request", bytes(&request)), ("secret", bytes(&secret.to_bytes()))]))
}

/// Each shard's padded record, or null. The caller checks its padding and its hash.
#[wasm_bindgen(js_name = pirDecode, unchecked_return_type = "(Uint8Array | null)[]")]
pub fn pir_decode(
    params: &PirParams,
    secret: Vec<u8>,
    choices: Vec<i32>,
    seeds: &[u8],
    masks: &[u8],
    answer: &[u8],
) -> Result<Array, Failure> {
    let choices = Zeroizing::new(choices);
    let secret = Secret::from_bytes(&Zeroizing::new(secret))?;
    let records = blindtab_pir::decode(&checked(params)?, &secret, &choices, seeds, masks, answer)?;
    Ok(records.iter().map(|record| record.as_deref().map_or(JsValue::NULL, bytes)).collect())
}
