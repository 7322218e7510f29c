//! The server's side: checks ballots together and adds the good ones, on every core.

mod claim;
mod evaluate;

use blindtab_group::vector::PointVec;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::traits::{IsIdentity, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use rayon::prelude::*;

use crate::proof::residue::{ProductSum, Residue};
use crate::proof::shape::Shape;
use crate::proof::{generators, wire};
use crate::{BallotError, ManifestId, Rules, Sum, Tag};
use claim::{Claim, Weights};

/// Ballots that share one product over the keys and generators.
const SETTLED_TOGETHER: usize = 64;

/// Verifies the ballots of one manifest.
pub struct Verifier {
    rules: Rules,
    manifest_id: ManifestId,
    /// The N keys; g_l and h_l in turn; H; G.
    bases: PointVec,
}

/// What became of some ballots.
pub struct Verified {
    /// For each ballot in order, its tag or why it was refused.
    pub verdicts: Vec<Result<Tag, BallotError>>,
    /// The sum of the accepted ones.
    pub sum: Sum,
}

impl Verifier {
    /// `rules` and `keys` must be those of the manifest with this id.
    pub fn new(rules: Rules, manifest_id: ManifestId, keys: &[u8]) -> Result<Self, BallotError> {
        let pairs = (0..Shape::of(&rules).bits).flat_map(|l| [*generators::g(l), generators::h(l)]);
        let fixed = pairs.chain([*generators::BLINDING, G]).map(|point| point.compress().0);
        let bases: Vec<_> = wire::keys(&rules, keys)?.iter().copied().chain(fixed).collect();
        Ok(Self { rules, manifest_id, bases: PointVec::decompress("a key", &bases)? })
    }

    /// Verifies and adds. It does not look for a K that repeats or is spent: the store does.
    pub fn verify(&self, ballots: &[&[u8]], rng: &mut impl CryptoRng) -> Verified {
        let mut verified = Verified { verdicts: Vec::new(), sum: Sum::zero(&self.rules) };
        for group in ballots.chunks(SETTLED_TOGETHER) {
            let claims = self.read_and_add(group, &mut verified.sum, rng);
            let first = verified.verdicts.len();
            let verdict =
                |claim: &Result<Claim, _>| claim.as_ref().map(|c| c.tag).map_err(Clone::clone);
            verified.verdicts.extend(claims.iter().map(verdict));

            let (places, claims): (Vec<_>, Vec<_>) =
                claims.into_iter().enumerate().filter_map(|(i, c)| Some((i, c.ok()?))).unzip();
            for place in self.false_claims(&claims, self.residual(&claims), &places) {
                verified.verdicts[first + place] = Err(BallotError::Proof);
                let added = Sum::of_ballot(&self.rules, group[place]).expect("it was read before");
                verified.sum.subtract(&added);
            }
        }
        verified
    }

    /// Reduces each ballot to a claim. Its ciphertexts go into `sum` at once, so none are kept.
    fn read_and_add(
        &self,
        ballots: &[&[u8]],
        sum: &mut Sum,
        rng: &mut impl CryptoRng,
    ) -> Vec<Result<Claim, BallotError>> {
        // Weights are drawn after the ballots are fixed, so two bad proofs cannot cancel.
        let weighted: Vec<_> = ballots.iter().map(|bytes| (*bytes, Weights::draw(rng))).collect();
        let share = ballots.len().div_ceil(rayon::current_num_threads());
        let read_share = |share: &[(&[u8], Weights)]| {
            let mut sum = Sum::zero(&self.rules);
            let read = |(bytes, weights): &(&[u8], Weights)| {
                let (claim, c) = Claim::read(&self.rules, &self.manifest_id, bytes, weights)?;
                sum.0.add(&c);
                Ok(claim)
            };
            let claims: Vec<_> = share.iter().map(read).collect();
            (claims, sum)
        };
        let (claims, sums): (Vec<_>, Vec<_>) = weighted.par_chunks(share).map(read_share).unzip();
        sums.iter().for_each(|share| sum.add(share));
        claims.into_iter().flatten().collect()
    }

    /// The places of the false claims, by halving. One half's residual gives the other's, so one
    /// bad ballot in 64 costs 6 more products, and any number of them at most 63.
    fn false_claims(
        &self,
        claims: &[Claim],
        residual: RistrettoPoint,
        places: &[usize],
    ) -> Vec<usize> {
        if residual.is_identity() {
            return Vec::new();
        }
        if claims.len() == 1 {
            return places.to_vec();
        }
        let half = claims.len() / 2;
        let low = self.residual(&claims[..half]);
        let (low, high) = rayon::join(
            || self.false_claims(&claims[..half], low, &places[..half]),
            || self.false_claims(&claims[half..], residual - low, &places[half..]),
        );
        [low, high].concat()
    }

    /// The sum of the claims' weighted equations: the identity if they all hold.
    fn residual(&self, claims: &[Claim]) -> RistrettoPoint {
        let Some(first) = claims.first() else { return RistrettoPoint::default() };
        let ads = self.rules.ads();
        let on_key = |key: usize| {
            let (plane, ad) = (key / ads, key % ads);
            let mut sum = ProductSum::default();
            claims.iter().for_each(|claim| sum.add(claim.beta[ad], &claim.on_planes[plane]));
            sum.reduce()
        };
        let on_generator = |i: usize| {
            claims.iter().fold(Residue::ZERO, |sum, claim| sum + claim.on_generators[i]).to_scalar()
        };
        let scalars: Vec<Scalar> = (0..self.rules.ciphertexts())
            .into_par_iter()
            .map(on_key)
            .chain((0..first.on_generators.len()).into_par_iter().map(on_generator))
            .collect();
        let (own_scalars, own_points): (Vec<_>, Vec<RistrettoPoint>) =
            claims.iter().flat_map(|claim| claim.own.iter().copied()).unzip();
        let (own, shared) = rayon::join(
            || RistrettoPoint::vartime_multiscalar_mul(own_scalars, own_points),
            || self.bases.vartime_multiscalar_mul(&scalars),
        );
        own - shared
    }
}
