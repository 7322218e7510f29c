//! Honest trustees, and batches for them to open.

use blindtab_ballot::noise::{NoiseBallot, NoiseSeed, NoiseTerms};
use blindtab_ballot::trustee::{self, Batch, EpochSeed, Holder, Totals, TrusteeError};
use blindtab_ballot::{COUNTERS, Layout, ManifestId, Origin, Rules, Settings, Sum, Tag};
use blindtab_group::{Coded, codec};
use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::network::seeded;

pub const MANIFEST: ManifestId = [7; 32];
pub const ORIGIN: Origin = Origin::Ballot { day: 20_000, bucket: 3 };
pub const NOISED: Settings = Settings {
    ads: 5,
    layout: Layout::Full,
    trustees: 3,
    max_batch: 1 << 14,
    view_sigma: 32,
    flag_sigma: 8,
};
pub const EXACT: Settings = Settings { view_sigma: 0, flag_sigma: 0, ..NOISED };

pub fn code<T>(outcome: Result<T, TrusteeError>) -> &'static str {
    outcome.err().map_or("accepted", |error| error.code())
}

pub fn slices(parts: &[Vec<u8>]) -> Vec<&[u8]> {
    parts.iter().map(Vec::as_slice).collect()
}

pub fn holder(trustee: usize) -> Holder {
    Holder { context: [1; 32], signer: [trustee as u8; 32] }
}

pub fn seed_bytes(trustee: usize) -> [u8; 32] {
    [10 + trustee as u8; 32]
}

pub fn noise_seed_bytes(trustee: u32) -> [u8; 32] {
    [20 + trustee as u8; 32]
}

pub fn noise_seed(trustee: u32) -> NoiseSeed {
    NoiseSeed::from_bytes(&noise_seed_bytes(trustee)).unwrap()
}

pub struct Committee {
    pub rules: Rules,
    pub seeds: Vec<EpochSeed>,
    pub key_shares: Vec<Vec<u8>>,
    pub keys: Vec<u8>,
}

/// A batch as the server holds it.
#[derive(Clone)]
pub struct Tally {
    pub batch: Batch,
    pub sum: Sum,
}

impl Committee {
    pub fn new(settings: Settings) -> Self {
        let rules = Rules::new(settings).unwrap();
        let seeds: Vec<_> = (0..settings.trustees as usize)
            .map(|trustee| EpochSeed::from_bytes(&seed_bytes(trustee)).unwrap())
            .collect();
        let key_shares: Vec<_> =
            seeds.iter().enumerate().map(|(i, seed)| seed.key_share(&rules, &holder(i))).collect();
        let keys = trustee::combine_key_shares(&rules, &slices(&key_shares)).unwrap();
        Self { rules, seeds, key_shares, keys }
    }

    /// One tag and ciphertexts that hold any counts at all: what a sum of ballots looks like.
    pub fn encrypt(&self, seed: u64, counts: &[Totals]) -> Tally {
        let (rules, rng) = (&self.rules, &mut seeded(seed));
        let r = Scalar::random(rng);
        let ciphertext = |(index, key)| {
            let counts = counts.get(index % rules.ads()).unwrap_or(&[0; COUNTERS]);
            let packed: i64 = rules.pack(index / rules.ads(), &counts.map(i64::from));
            let size = RistrettoPoint::mul_base(&Scalar::from(packed.unsigned_abs()));
            let plain = if packed < 0 { -size } else { size };
            (codec::point("key", key).unwrap() * r + plain).compress().0
        };
        let points: Vec<_> = self.keys.as_chunks().0.iter().enumerate().map(ciphertext).collect();
        let tags = vec![(ORIGIN, Tag::prove(&MANIFEST, &ORIGIN, &r, rng))];
        let sum = Sum::from_bytes(rules, &Sum::encode(&points)).unwrap();
        Tally { batch: Batch { manifest_id: MANIFEST, tags }, sum }
    }

    pub fn terms(&self, trustee: u32) -> NoiseTerms<'_> {
        let (rules, keys) = (&self.rules, &self.keys);
        NoiseTerms { rules, manifest_id: MANIFEST, keys, trustee, serial: [trustee as u8; 16] }
    }

    pub fn noise(&self, trustee: u32) -> NoiseBallot {
        noise_seed(trustee).ballot(&self.terms(trustee)).unwrap()
    }

    pub fn add_noise(&self, tally: &mut Tally, trustee: u32) {
        let noise = self.noise(trustee);
        tally.batch.tags.push((self.terms(trustee).origin(), noise.tag));
        tally.sum.add(&Sum::from_bytes(&self.rules, &noise.sum).unwrap());
    }

    pub fn answer(&self, batch: &Batch) -> Result<Vec<Vec<u8>>, TrusteeError> {
        let checked = batch.check(&mut seeded(0))?;
        (self.seeds.iter().zip(&self.key_shares))
            .map(|(seed, key_share)| seed.decryption_share(&self.rules, key_share, &checked))
            .collect()
    }

    pub fn open(&self, tally: &Tally, ballots: u32) -> Result<Vec<Totals>, TrusteeError> {
        let shares = self.answer(&tally.batch)?;
        trustee::open(&self.rules, &tally.sum.to_bytes(), &slices(&shares), ballots)
    }
}
