//! One ballot, reduced to a single weighted equation that can be added to other ballots'.

use blindtab_group::codec;
use blindtab_group::vector::PointVec;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;

use super::evaluate;
use crate::proof::challenge::Challenge;
use crate::proof::residue::{Factor, Residue};
use crate::proof::shape::{ENTRIES, Shape};
use crate::proof::wire::Ballot;
use crate::proof::{number, powers};
use crate::{BallotError, ManifestId, Rules, Tag};

/// One ballot's secret weights on V2, V3, V4 and V5.
pub struct Weights([Scalar; 4]);

impl Weights {
    pub fn draw(rng: &mut impl CryptoRng) -> Self {
        Self([(); 4].map(|()| Scalar::random(rng)))
    }
}

/// Σ own = Σ on_planes\[s\]·β_i·P_{s,i} + Σ on_generators·(g_0, h_0, g_1, …, H, G).
pub struct Claim {
    pub tag: Tag,
    /// The terms whose points come from this ballot.
    pub own: Vec<(Scalar, RistrettoPoint)>,
    pub beta: Vec<u128>,
    pub on_planes: Vec<Residue>,
    pub on_generators: Vec<Residue>,
}

impl Claim {
    /// Decodes a ballot and checks V1. Returns the claim that V2 to V5 hold, and the ciphertexts.
    pub fn read(
        rules: &Rules,
        manifest_id: &ManifestId,
        bytes: &[u8],
        weights: &Weights,
    ) -> Result<(Self, PointVec), BallotError> {
        let shape = Shape::of(rules);
        let ballot = Ballot::split(rules, bytes)?;
        let commitment = &ballot.commitment;
        if commitment.header.manifest_id != *manifest_id {
            return Err(BallotError::Manifest);
        }
        let tag = commitment.tag.equation(manifest_id, &commitment.header.origin())?;
        let (u, w) = (codec::point("U", commitment.u)?, codec::point("W", commitment.w)?);
        let (z_u, z) = (codec::scalar("z_U", ballot.z_u)?, codec::scalar("z", ballot.z)?);
        let f = ballot.f.iter().map(|f| codec::scalar("f", f)).collect::<Result<Vec<_>, _>>()?;
        let c = PointVec::decompress("a ciphertext", commitment.c)?;

        let challenge = Challenge::new(rules, commitment);
        let x = challenge.x(ballot.q, ballot.r);
        let powers = powers(&x, shape.degree);
        let top = powers[shape.degree];
        let [v2, v3, v4, v5] = weights.0;

        // V2: x·U + W = Σ f_l·g_l + Σ f_l(x − f_l)·h_l + z_U·H
        // V3: x^d·K + Σ x^k·Q_k = z·G
        // V4: x^d·C + Σ x^k·R_k = p(x)·G + z·P
        // V5: T + e·K = z_T·G
        let on_key = v3 * top + v5 * tag.challenge;
        let mut own = vec![(v2 * x, u), (v2, w), (on_key, tag.key), (v5, tag.commitment)];
        for ((q, r), power) in ballot.q.iter().zip(ballot.r).zip(&powers) {
            own.extend([(v3 * power, codec::point("Q", q)?), (v4 * power, codec::point("R", r)?)]);
        }
        if !indices_rise(&shape, &f, &x) {
            return Err(BallotError::Proof);
        }
        let planes = c.vartime_weighted_sums(&challenge.beta);
        own.extend(challenge.gamma.iter().map(|gamma| v4 * top * gamma).zip(planes));

        let p = evaluate::p(&shape, &challenge.beta, &challenge.tau(rules), &f, &x);
        let (weight, x) = (Factor::new(&v2), Residue::from(&x));
        let on_pair = |f: &Scalar| {
            let on_g = &weight * f.into();
            [on_g, &Factor::from(on_g) * (x - f.into())]
        };
        let on_h_and_g = [v2 * z_u, v3 * z + v4 * p + v5 * tag.response];
        let claim = Self {
            tag: commitment.tag,
            own,
            on_planes: challenge.gamma.iter().map(|gamma| (&(v4 * z * gamma)).into()).collect(),
            on_generators: f
                .iter()
                .flat_map(on_pair)
                .chain(on_h_and_g.iter().map(Into::into))
                .collect(),
            beta: challenge.beta,
        };
        Ok((claim, c))
    }
}

/// V1: num(f\[w_j\]) − num(f\[w_{j−1}\]) − num(f\[gap_j\]) = x.
fn indices_rise(shape: &Shape, f: &[Scalar], x: &Scalar) -> bool {
    let indices: Vec<_> = (0..ENTRIES).map(|j| number(&f[shape.index(j)])).collect();
    (1..ENTRIES).all(|j| indices[j] - indices[j - 1] - number(&f[shape.gap(j)]) == *x)
}
