//! Sealing ballots.

use blindtab_ballot::{self as ballot, Header, PadSecret};
use blindtab_bridge::{Failure, object, rng};
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use zeroize::Zeroizing;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Rules { ads: number; layout: string; trustees: number; maxBatch: number; viewSigma: number; flagSigma: number }
export interface Entry { slot: number; views: number; firstView: boolean; reason: string; click: string; conversion: string }
export interface BallotHeader { manifestId: Uint8Array; day: number; bucket: number; binding: Uint8Array }
export interface BallotShape { ciphertexts: number; ballotBytes: number; keyBytes: number; padSlices: number }
";

/// A plain object. A field that is missing or of another type reads as a value that parsing refuses.
struct Fields<'a>(&'a JsValue);

impl Fields<'_> {
    fn get(&self, name: &str) -> JsValue {
        Reflect::get(self.0, &name.into()).unwrap_or_default()
    }

    fn number(&self, name: &str) -> f64 {
        self.get(name).as_f64().unwrap_or(f64::NAN)
    }

    fn text(&self, name: &str) -> String {
        self.get(name).as_string().unwrap_or_default()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        Uint8Array::new(&self.get(name)).to_vec()
    }

    fn rules(&self) -> Result<ballot::Rules, Failure> {
        let names = ["ads", "trustees", "maxBatch", "viewSigma", "flagSigma"];
        Ok(ballot::Rules::parse(&self.text("layout"), names.map(|name| self.number(name)))?)
    }

    fn header(&self) -> Result<Header, Failure> {
        let (day, bucket) = (self.number("day"), self.number("bucket"));
        Ok(Header::parse(&self.bytes("manifestId"), day, bucket, &self.bytes("binding"))?)
    }

    fn entry(&self) -> Result<ballot::Entry, Failure> {
        let names = ["reason", "click", "conversion"].map(|name| self.text(name));
        let (slot, views) = (self.number("slot"), self.number("views"));
        let first_view = self.get("firstView").is_truthy();
        Ok(ballot::Entry::parse(slot, views, first_view, names.each_ref().map(String::as_str))?)
    }
}

/// Checks the rules and gives their sizes.
#[wasm_bindgen(js_name = ballotShape, unchecked_return_type = "BallotShape")]
pub fn ballot_shape(
    #[wasm_bindgen(unchecked_param_type = "Rules")] rules: &JsValue,
) -> Result<JsValue, Failure> {
    let rules = Fields(rules).rules()?;
    Ok(object(&[
        ("ciphertexts", rules.ciphertexts().into()),
        ("ballotBytes", rules.ballot_bytes().into()),
        ("keyBytes", rules.key_bytes().into()),
        ("padSlices", rules.pad_slices().into()),
    ]))
}

/// Draws the secret of one ballot. Never seal twice with it.
#[wasm_bindgen(js_name = newPadSecret)]
pub fn new_pad_secret() -> Uint8Array {
    PadSecret::generate(&mut rng()).to_bytes().as_slice().into()
}

/// One slice of the work that does not depend on a ballot's entries.
#[wasm_bindgen(js_name = padSlice)]
pub fn pad_slice(
    #[wasm_bindgen(unchecked_param_type = "Rules")] rules: &JsValue,
    keys: &[u8],
    secret: Vec<u8>,
    index: usize,
) -> Result<Uint8Array, Failure> {
    let secret = PadSecret::from_bytes(&Zeroizing::new(secret))?;
    Ok(Zeroizing::new(secret.slice(&Fields(rules).rules()?, keys, index)?).as_slice().into())
}

/// Makes the ballot. `pad` is all the secret's slices, joined in order.
#[wasm_bindgen(js_name = sealBallot)]
pub fn seal_ballot(
    #[wasm_bindgen(unchecked_param_type = "Rules")] rules: &JsValue,
    keys: &[u8],
    secret: Vec<u8>,
    pad: Vec<u8>,
    #[wasm_bindgen(unchecked_param_type = "BallotHeader")] header: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Entry[]")] entries: Vec<JsValue>,
) -> Result<Vec<u8>, Failure> {
    let (secret, pad) = (Zeroizing::new(secret), Zeroizing::new(pad));
    let (rules, header) = (Fields(rules).rules()?, Fields(header).header()?);
    let entries: Vec<_> = entries.iter().map(|e| Fields(e).entry()).collect::<Result<_, _>>()?;
    Ok(PadSecret::from_bytes(&secret)?.seal(&rules, keys, &pad, &header, &entries, &mut rng())?)
}
