//! The tags of a batch, which are all that a trustee sees of it.

use std::collections::HashMap;

use blindtab_group::codec;
use curve25519_dalek::RistrettoPoint;
use rand_chacha::ChaCha20Rng;
use rand_core::{CryptoRng, SeedableRng};
use rayon::prelude::*;

use super::TrusteeError;
use crate::{ManifestId, Origin, Tag};

/// Tags that one thread checks together.
const CHUNK: usize = 1024;

/// The tags of the ballots and noise ballots in a sum, not yet checked.
#[derive(Debug, Clone)]
pub struct Batch {
    /// The manifest that they were all made for.
    pub manifest_id: ManifestId,
    /// Each tag with what it claims to be for. Their order does not matter.
    pub tags: Vec<(Origin, Tag)>,
}

/// A batch in which every key is distinct and comes with a proof of its log. Only such a batch can
/// be answered, and its K* is the trustee's own sum.
#[derive(Debug, Clone)]
pub struct CheckedBatch {
    pub(super) manifest_id: ManifestId,
    pub(super) key: RistrettoPoint,
    pub(super) ballots: usize,
}

impl Batch {
    /// The most tags in a batch: the largest B_max, and noise from the most trustees.
    pub const MAX_TAGS: usize = (1 << 20) + 5;

    /// Refuses a number of tags that no batch has.
    pub fn check_size(found: usize) -> Result<(), TrusteeError> {
        let (least, most) = (1, Self::MAX_TAGS);
        let fits = (least..=most).contains(&found);
        if fits {
            Ok(())
        } else {
            Err(TrusteeError::BatchSize { what: "tags", found, least, most })
        }
    }

    /// Checks every tag, and that no key repeats.
    pub fn check(&self, rng: &mut impl CryptoRng) -> Result<CheckedBatch, TrusteeError> {
        Self::check_size(self.tags.len())?;
        let mut seen = HashMap::with_capacity(self.tags.len());
        for (second, (_, tag)) in self.tags.iter().enumerate() {
            if let Some(first) = seen.insert(tag.key(), second) {
                return Err(TrusteeError::RepeatedKey { first, second });
            }
        }

        let rngs: Vec<_> = self.tags.chunks(CHUNK).map(|_| ChaCha20Rng::from_rng(rng)).collect();
        let sums = self.tags.par_chunks(CHUNK).zip(rngs).enumerate().map(|(i, (tags, mut rng))| {
            Tag::verify_all(&self.manifest_id, tags, &mut rng).map_err(|_| {
                let bad = |(origin, tag): &(_, Tag)| tag.verify(&self.manifest_id, origin).is_err();
                TrusteeError::Tag { position: i * CHUNK + tags.iter().position(bad).unwrap_or(0) }
            })
        });
        let key = sums.sum::<Result<_, _>>()?;
        let ballots =
            self.tags.iter().filter(|(origin, _)| matches!(origin, Origin::Ballot { .. }));
        Ok(CheckedBatch { manifest_id: self.manifest_id, key, ballots: ballots.count() })
    }

    /// K* = ΣK, without checking the proofs.
    pub(super) fn key(&self) -> Result<RistrettoPoint, TrusteeError> {
        Self::check_size(self.tags.len())?;
        let keys =
            self.tags.par_iter().with_min_len(CHUNK).enumerate().map(|(position, (_, tag))| {
                codec::point("K", tag.key()).map_err(|_| TrusteeError::Tag { position })
            });
        keys.sum()
    }
}
