//! Blind BLS signatures. With P the id hashed to G1 and X = x·g2, the wallet sends r·P, gets
//! x·r·P, and keeps σ = x·P. Anyone can check e(σ, g2) = e(P, X).

use bls12_381::hash_to_curve::{ExpandMsgXmd, HashToCurve};
use bls12_381::{G1Affine, G1Projective, G2Affine, G2Prepared, Gt, Scalar, multi_miller_loop};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::{Hidden, MISMATCH};
use crate::hash::{Seed, hash};
use crate::{Id, TollError};

const DOMAIN: &[u8] = b"BLINDTAB-TOLL-V01-CS01-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";

/// RFC 9380, suite BLS12381G1_XMD:SHA-256_SSWU_RO_.
pub fn hash_to_curve(message: &[u8], domain: &[u8]) -> G1Projective {
    HashToCurve::<ExpandMsgXmd<sha2_for_bls::Sha256>>::hash_to_curve([message], domain)
}

pub(super) fn generate(rng: &mut impl CryptoRng) -> (Zeroizing<Vec<u8>>, Vec<u8>) {
    let mut wide = Zeroizing::new([0; 64]);
    rng.fill_bytes(&mut *wide);
    let x = Zeroizing::new(Scalar::from_bytes_wide(&wide));
    (Zeroizing::new(x.to_bytes()).to_vec().into(), public_bytes(&x).to_vec())
}

pub(super) fn public_key(bytes: &[u8]) -> Result<G2Affine, TollError> {
    (bytes.try_into().ok())
        .and_then(|bytes| G2Affine::from_compressed(bytes).into_option())
        .filter(|point| !bool::from(point.is_identity()))
        .ok_or(TollError::Key("the public key is not an element of G2"))
}

pub(super) fn blind(tokens: &[Hidden]) -> Vec<u8> {
    encode(tokens.iter().map(|token| base(&token.id) * *factor(&token.blinding))).concat()
}

pub(super) fn sign(public_key: &[u8], secret: &[u8], blinded: &[u8]) -> Result<Vec<u8>, TollError> {
    let x = (secret.try_into().ok())
        .and_then(|bytes| Scalar::from_bytes(bytes).into_option())
        .map(Zeroizing::new)
        .filter(|x| public_bytes(x) == public_key)
        .ok_or(MISMATCH)?;
    Ok(encode(points("blinded token", blinded)?.iter().map(|point| point * *x)).concat())
}

pub(super) fn finalize(
    public_key: &[u8],
    tokens: &[Hidden],
    reply: &[u8],
) -> Result<Vec<Vec<u8>>, TollError> {
    let key = PublicKey::from_bytes(public_key)?;
    let signed = points("signed token", reply)?;
    // The check runs in variable time, so it is made on the blinded points, which are public.
    let blinded = normalize(tokens.iter().map(|own| base(&own.id) * *factor(&own.blinding)));
    if !key.vartime_holds(&weigh(blinded.into_iter().zip(signed.iter().copied()))) {
        return Err(TollError::Proof);
    }
    let unblind = |(token, point): (&Hidden, &G1Affine)| {
        point * *Zeroizing::new(factor(&token.blinding).invert().unwrap_or(Scalar::zero()))
    };
    Ok(encode(tokens.iter().zip(&signed).map(unblind)).into_iter().map(Vec::from).collect())
}

/// X and -g2, ready for pairings.
pub(super) struct PublicKey {
    x: G2Prepared,
    minus_g2: G2Prepared,
}

/// The claim σ = x·P, and its weight in a batch.
struct Claim {
    p: G1Affine,
    sigma: G1Affine,
    weight: u128,
}

impl PublicKey {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TollError> {
        Ok(Self { x: public_key(bytes)?.into(), minus_g2: (-G2Affine::generator()).into() })
    }

    pub fn verify(&self, tokens: &[(&Id, &[u8])]) -> Vec<bool> {
        let (positions, sigmas): (Vec<_>, Vec<_>) = (tokens.iter().enumerate())
            .filter_map(|(position, (_, proof))| Some((position, point(proof)?)))
            .unzip();
        let bases = normalize(positions.iter().map(|&position| base(tokens[position].0)));
        let mut valid = vec![false; tokens.len()];
        self.vartime_sift(&weigh(bases.into_iter().zip(sigmas)), &positions, &mut valid);
        valid
    }

    /// Marks the claims that hold. Halving finds one bad claim in about 2·log n pairing checks.
    fn vartime_sift(&self, claims: &[Claim], positions: &[usize], valid: &mut [bool]) {
        if claims.is_empty() || self.vartime_holds(claims) {
            positions.iter().for_each(|&position| valid[position] = true);
        } else if claims.len() > 1 {
            let middle = claims.len() / 2;
            self.vartime_sift(&claims[..middle], &positions[..middle], valid);
            self.vartime_sift(&claims[middle..], &positions[middle..], valid);
        }
    }

    /// e(Σ w·σ, -g2) · e(Σ w·P, X) = 1.
    fn vartime_holds(&self, claims: &[Claim]) -> bool {
        let (sigma, p) = match claims {
            [only] => (only.sigma, only.p),
            _ => (vartime_fold(claims, |own| &own.sigma), vartime_fold(claims, |own| &own.p)),
        };
        let product = multi_miller_loop(&[(&sigma, &self.minus_g2), (&p, &self.x)]);
        product.final_exponentiation() == Gt::identity()
    }
}

/// The weights hash the whole batch, so two bad signatures cannot be chosen to cancel.
fn weigh(pairs: impl Iterator<Item = (G1Affine, G1Affine)>) -> Vec<Claim> {
    let pairs: Vec<_> = pairs.collect();
    let all: Vec<_> = pairs.iter().flat_map(|(p, s)| [p, s].map(G1Affine::to_compressed)).collect();
    let batch = hash("bls-batch", &[all.as_flattened()]);
    let claim = |((p, sigma), position): (_, u32)| {
        let bytes = hash("bls-weight", &[&batch, &position.to_le_bytes()]);
        Claim { p, sigma, weight: u128::from_le_bytes(bytes.as_chunks().0[0]) }
    };
    pairs.into_iter().zip(0..).map(claim).collect()
}

/// Σ weight·point, by Pippenger's buckets.
fn vartime_fold(claims: &[Claim], point: impl Fn(&Claim) -> &G1Affine) -> G1Affine {
    let width = claims.len().ilog2().saturating_sub(2).max(2);
    let mut sum = G1Projective::identity();
    for window in (0..u128::BITS.div_ceil(width)).rev() {
        (0..width).for_each(|_| sum = sum.double());
        let mut buckets = vec![G1Projective::identity(); (1 << width) - 1];
        for claim in claims {
            let digit = (claim.weight >> (window * width)) as usize & buckets.len();
            if digit > 0 {
                buckets[digit - 1] += point(claim);
            }
        }
        let mut running = G1Projective::identity();
        for bucket in buckets.iter().rev() {
            running += bucket;
            sum += running;
        }
    }
    sum.into()
}

fn base(id: &Id) -> G1Projective {
    hash_to_curve(id, DOMAIN)
}

/// It is zero with probability 2^-254, and the issuer then refuses the request.
fn factor(blinding: &Seed) -> Zeroizing<Scalar> {
    Zeroizing::new(Scalar::from_bytes_wide(&blinding.block("factor", 0)))
}

fn public_bytes(x: &Scalar) -> [u8; 96] {
    G2Affine::from(G2Affine::generator() * x).to_compressed()
}

/// Refuses the identity and any point outside the subgroup, whose product would leak bits of x.
fn point(bytes: &[u8]) -> Option<G1Affine> {
    (G1Affine::from_compressed(bytes.try_into().ok()?).into_option())
        .filter(|point| !bool::from(point.is_identity()))
}

fn points(what: &'static str, bytes: &[u8]) -> Result<Vec<G1Affine>, TollError> {
    bytes.chunks(48).map(|bytes| point(bytes).ok_or(TollError::Element { what })).collect()
}

fn normalize(points: impl Iterator<Item = G1Projective>) -> Vec<G1Affine> {
    let points: Vec<_> = points.collect();
    let mut affine = vec![G1Affine::identity(); points.len()];
    G1Projective::batch_normalize(&points, &mut affine);
    affine
}

fn encode(points: impl Iterator<Item = G1Projective>) -> Vec<[u8; 48]> {
    normalize(points).iter().map(G1Affine::to_compressed).collect()
}
