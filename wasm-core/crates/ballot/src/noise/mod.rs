//! Noise ballots. Every batch holds one from each trustee, so a single honest trustee blurs the
//! totals even if the server has filled the rest of the batch with ballots that it knows.
//!
//! A noise ballot is a tag and N ciphertexts, all expanded from one seed. It has no range proof.
//! Instead a trustee publishes a stock in advance, and reveals the seed of any unspent one that the
//! server picks for an [audit](NoiseSeed::audit).

mod gaussian;

use blindtab_group::codec::{self, DecodeError};
use blindtab_group::transcript::Transcript;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::proof::wire;
use crate::trustee::{CHUNK, TrusteeError};
use crate::{COUNTERS, ManifestId, Origin, Rules, Sum, Tag};
use gaussian::Gaussian;

/// The manifest that noise is made for, with its rules and keys, and whose noise it is.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct NoiseTerms<'a> {
    pub rules: &'a Rules,
    pub manifest_id: ManifestId,
    pub keys: &'a [u8],
    /// The trustee's index in the manifest.
    pub trustee: u32,
    /// The random name that the trustee gave this noise ballot.
    pub serial: [u8; 16],
}

impl NoiseTerms<'_> {
    /// What the tag is made for.
    pub fn origin(&self) -> Origin {
        Origin::Noise { trustee: self.trustee, serial: self.serial }
    }
}

/// What a trustee publishes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoiseBallot {
    /// K' with its proof.
    pub tag: Tag,
    /// r'·P_i + noise_i·G, in the format of a [`Sum`].
    pub sum: Vec<u8>,
}

/// The secret of one noise ballot: 32 uniform bytes, zeroed on drop.
///
/// **Never derive one from another secret, or back it up.** Noise that is used twice cancels.
pub struct NoiseSeed(Zeroizing<[u8; 32]>);

impl NoiseSeed {
    /// Reads a seed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self(Zeroizing::new(*codec::array("noise seed", bytes)?)))
    }

    /// The encoding of K'. Anyone can make a tag that names a trustee and a serial, so the trustee
    /// knows its own noise by this alone.
    pub fn key(&self) -> [u8; 32] {
        RistrettoPoint::mul_base(&self.r()).compress().0
    }

    /// The noise ballot. The same seed and terms always give the same bytes.
    pub fn ballot(&self, terms: &NoiseTerms) -> Result<NoiseBallot, TrusteeError> {
        let sum = self.sum(terms)?;
        // Two tags with one r' and one nonce would reveal r', so the nonce takes all the terms.
        let mut nonce = Zeroizing::new([0; 32]);
        (self.stream().append("manifest", &terms.manifest_id))
            .append_u64("trustee", terms.trustee.into())
            .append("serial", &terms.serial)
            .challenge_bytes("nonce", &mut *nonce);
        let rng = &mut ChaCha20Rng::from_seed(*nonce);
        Ok(NoiseBallot {
            tag: Tag::prove(&terms.manifest_id, &terms.origin(), &self.r(), rng),
            sum,
        })
    }

    /// Checks that a published noise ballot is the one that this revealed seed gives.
    pub fn audit(&self, terms: &NoiseTerms, ballot: &NoiseBallot) -> Result<(), TrusteeError> {
        if *ballot.tag.key() != self.key() {
            return Err(TrusteeError::Noise("its key does not come from the revealed seed"));
        }
        if ballot.tag.verify(&terms.manifest_id, &terms.origin()).is_err() {
            return Err(TrusteeError::Noise("its tag does not verify"));
        }
        if ballot.sum != self.sum(terms)? {
            return Err(TrusteeError::Noise("it does not hold the noise of the revealed seed"));
        }
        Ok(())
    }

    /// What it adds to each ad's totals.
    pub fn samples(&self, rules: &Rules) -> Result<Zeroizing<Vec<[i64; COUNTERS]>>, TrusteeError> {
        let settings = rules.settings();
        if settings.view_sigma == 0 {
            return Err(TrusteeError::Noise("these rules have no noise"));
        }
        let [views, flags] = [settings.view_sigma, settings.flag_sigma].map(Gaussian::new);
        let mut words = Zeroizing::new(vec![[[0; 8]; COUNTERS]; rules.ads()]);
        self.stream().challenge_bytes("samples", words.as_flattened_mut().as_flattened_mut());

        let mut samples = Zeroizing::new(vec![[0; COUNTERS]; rules.ads()]);
        for &counter in rules.layout().planes().iter().copied().flatten() {
            let gaussian = if counter.counts_views() { &views } else { &flags };
            for (samples, words) in samples.iter_mut().zip(words.iter()) {
                let word = u64::from_le_bytes(words[counter as usize]);
                samples[counter as usize] = gaussian.sample(word);
            }
        }
        Ok(samples)
    }

    fn sum(&self, terms: &NoiseTerms) -> Result<Vec<u8>, TrusteeError> {
        let rules = terms.rules;
        if terms.trustee >= rules.settings().trustees {
            return Err(TrusteeError::Noise("the manifest has no such trustee"));
        }
        let keys = wire::keys(rules, terms.keys)?;
        let (samples, half_r) = (self.samples(rules)?, Zeroizing::new(self.r().div_by_2()));

        // Halves, so that a chunk's encodings share one inversion.
        let encrypt = |(chunk, keys): (usize, &[[u8; 32]])| {
            let mut halves = Vec::with_capacity(keys.len());
            for (index, key) in (chunk * CHUNK..).zip(keys) {
                let packed = rules.pack(index / rules.ads(), &samples[index % rules.ads()]);
                let half = Zeroizing::new(signed_scalar(packed).div_by_2());
                halves
                    .push(codec::point("a key", key)? * *half_r + RistrettoPoint::mul_base(&half));
            }
            Ok(RistrettoPoint::double_and_compress_batch(&halves))
        };
        let chunks: Vec<_> =
            keys.par_chunks(CHUNK).enumerate().map(encrypt).collect::<Result<_, DecodeError>>()?;
        Ok(Sum::encode(&chunks.into_iter().flatten().map(|point| point.0).collect::<Vec<_>>()))
    }

    fn r(&self) -> Zeroizing<Scalar> {
        Zeroizing::new(self.stream().challenge_scalar("r"))
    }

    fn stream(&self) -> Transcript {
        let mut stream = Transcript::new("blindtab/noise-seed/v1");
        stream.append("seed", &*self.0);
        stream
    }
}

/// Without a branch on the sign: flipping the top bit adds 2^63.
fn signed_scalar(value: i64) -> Scalar {
    const OFFSET: u64 = 1 << 63;
    Scalar::from(value as u64 ^ OFFSET) - Scalar::from(OFFSET)
}
