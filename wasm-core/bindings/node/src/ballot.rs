//! Sealing, verifying and adding ballots.

use std::sync::Arc;

use blindtab_ballot::{self as ballot, BallotError, Header, PadSecret, Sum, Tag, Verifier};
use blindtab_bridge::{Background, Result, coded, in_background, rng};
use blindtab_group::{Coded, codec};
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi_derive::napi;

/// An epoch's ballot rules.
#[napi(object)]
pub struct Rules {
    /// 1 to 131,072.
    pub ads: f64,
    /// `lean`, `full` or `wide`.
    pub layout: String,
    /// 1 to 5.
    pub trustees: f64,
    /// The most ballots in a batch.
    pub max_batch: f64,
    /// σ of one trustee's noise on views.
    pub view_sigma: f64,
    /// σ on clicks and conversions. Both are 0 in a network without noise.
    pub flag_sigma: f64,
}

impl Rules {
    pub(crate) fn check(&self) -> Result<ballot::Rules> {
        let numbers = [self.ads, self.trustees, self.max_batch, self.view_sigma, self.flag_sigma];
        ballot::Rules::parse(&self.layout, numbers).map_err(coded)
    }
}

/// One day's activity on one ad.
#[napi(object)]
pub struct Entry {
    /// The ad's index.
    pub slot: f64,
    /// 0 to 3.
    pub views: f64,
    /// Whether one of them is the device's first.
    pub first_view: bool,
    /// `none`, `interest` or `search`.
    pub reason: String,
    /// `none`, `repeat` or `first`.
    pub click: String,
    /// `none`, `repeat` or `first`.
    pub conversion: String,
}

/// What a ballot says in the clear.
#[napi(object)]
pub struct BallotHeader {
    /// 32 bytes.
    pub manifest_id: Uint8Array,
    /// UTC days since 1970.
    pub day: f64,
    /// The group of ballots that it is summed with.
    pub bucket: f64,
    /// 32 bytes that tie it to its admission token.
    pub binding: Uint8Array,
}

/// The sizes that follow from the rules.
#[napi(object)]
#[allow(missing_docs)]
pub struct BallotShape {
    pub ciphertexts: u32,
    pub ballot_bytes: u32,
    pub key_bytes: u32,
    pub pad_slices: u32,
}

/// An accepted ballot's tag, or the reason for a refusal.
#[napi(object)]
#[allow(missing_docs)]
pub struct BallotVerdict {
    pub tag: Option<Uint8Array>,
    pub code: Option<String>,
    pub message: Option<String>,
}

/// A verdict for each ballot, in order, and the sum of the accepted ones.
#[napi(object)]
#[allow(missing_docs)]
pub struct VerifiedBallots {
    pub verdicts: Vec<BallotVerdict>,
    pub sum: Uint8Array,
}

/// Checks the rules and gives their sizes.
#[napi]
pub fn ballot_shape(rules: Rules) -> Result<BallotShape> {
    let rules = rules.check()?;
    Ok(BallotShape {
        ciphertexts: rules.ciphertexts() as u32,
        ballot_bytes: rules.ballot_bytes() as u32,
        key_bytes: rules.key_bytes() as u32,
        pad_slices: rules.pad_slices() as u32,
    })
}

/// Draws the secret of one ballot. Never seal twice with it.
#[napi]
pub fn new_pad_secret() -> Uint8Array {
    PadSecret::generate(&mut rng()).to_bytes().to_vec().into()
}

/// One slice of the work that does not depend on a ballot's entries.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn pad_slice(
    rules: Rules,
    keys: Uint8Array,
    secret: Uint8Array,
    index: u32,
) -> AsyncTask<Background<Uint8Array>> {
    in_background(move || {
        let secret = PadSecret::from_bytes(&secret).map_err(coded)?;
        Ok(secret.slice(&rules.check()?, &keys, index as usize).map_err(coded)?.into())
    })
}

/// Makes the ballot. `pad` is all the secret's slices, joined in order.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn seal_ballot(
    rules: Rules,
    keys: Uint8Array,
    secret: Uint8Array,
    pad: Uint8Array,
    header: BallotHeader,
    entries: Vec<Entry>,
) -> AsyncTask<Background<Uint8Array>> {
    let seal = move |rules| {
        let header =
            Header::parse(&header.manifest_id, header.day, header.bucket, &header.binding)?;
        let parse = |entry: &Entry| {
            let names = [&*entry.reason, &entry.click, &entry.conversion];
            ballot::Entry::parse(entry.slot, entry.views, entry.first_view, names)
        };
        let entries = entries.iter().map(parse).collect::<std::result::Result<Vec<_>, _>>()?;
        PadSecret::from_bytes(&secret)?.seal(&rules, &keys, &pad, &header, &entries, &mut rng())
    };
    in_background(move || Ok(seal(rules.check()?).map_err(coded)?.into()))
}

/// Reads the start of a ballot. Nothing is verified.
#[napi]
pub fn read_ballot_header(ballot: &[u8]) -> Result<BallotHeader> {
    let header = Header::read(ballot).map_err(coded)?;
    Ok(BallotHeader {
        manifest_id: header.manifest_id.into(),
        day: header.day.into(),
        bucket: header.bucket.into(),
        binding: header.binding.into(),
    })
}

/// Verifies the ballots of one manifest.
#[napi]
pub struct BallotVerifier(Arc<Verifier>);

#[napi]
impl BallotVerifier {
    /// Decodes the epoch's keys.
    #[napi(ts_return_type = "Promise<BallotVerifier>")]
    pub fn load(
        rules: Rules,
        manifest_id: Uint8Array,
        keys: Uint8Array,
    ) -> AsyncTask<Background<BallotVerifier>> {
        in_background(move || {
            let manifest_id = *codec::array("manifest id", &manifest_id).map_err(coded)?;
            Ok(Self(Verifier::new(rules.check()?, manifest_id, &keys).map_err(coded)?.into()))
        })
    }

    /// Verifies and adds, on every core. Leave the ballots' bytes unchanged until it settles.
    /// A K that repeats is not noticed here.
    #[napi(ts_return_type = "Promise<VerifiedBallots>")]
    pub fn verify(&self, ballots: Vec<Uint8Array>) -> AsyncTask<Background<VerifiedBallots>> {
        let verifier = Arc::clone(&self.0);
        in_background(move || {
            let ballots: Vec<&[u8]> = ballots.iter().map(AsRef::as_ref).collect();
            let verified = verifier.verify(&ballots, &mut rng());
            let verdicts = verified.verdicts.iter().map(verdict).collect();
            Ok(VerifiedBallots { verdicts, sum: verified.sum.to_bytes().into() })
        })
    }
}

fn verdict(outcome: &std::result::Result<Tag, BallotError>) -> BallotVerdict {
    let error = outcome.as_ref().err();
    BallotVerdict {
        tag: outcome.as_ref().ok().map(|tag| tag.as_bytes().into()),
        code: error.map(|error| error.code().into()),
        message: error.map(ToString::to_string),
    }
}

/// One verified ballot as a sum.
#[napi]
pub fn ballot_sum(rules: Rules, ballot: &[u8]) -> Result<Uint8Array> {
    Ok(Sum::encode_ballot(&rules.check()?, ballot).map_err(coded)?.into())
}

/// The total of `sums`, less the total of `minus`.
#[napi(ts_return_type = "Promise<Uint8Array>")]
pub fn add_sums(
    rules: Rules,
    sums: Vec<Uint8Array>,
    minus: Option<Vec<Uint8Array>>,
) -> AsyncTask<Background<Uint8Array>> {
    in_background(move || {
        let rules = rules.check()?;
        let mut total = Sum::zero(&rules);
        for bytes in &sums {
            total.add(&Sum::from_bytes(&rules, bytes).map_err(coded)?);
        }
        for bytes in minus.iter().flatten() {
            total.subtract(&Sum::from_bytes(&rules, bytes).map_err(coded)?);
        }
        Ok(total.to_bytes().into())
    })
}
