//! A second prover, written from `docs/ballots.md` with none of the crate's proof code. It is slow
//! and it proves whatever it is told to, so that the verifier meets real proofs of false things.

use blindtab_ballot::{Origin, Tag};
use blindtab_group::transcript::Transcript;
use blindtab_group::{codec, sha256};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::network::{HEADER, Network, seeded};

/// What to prove. [`Plan::honest`] gives a true statement, and each test then spoils one thing.
pub struct Plan {
    /// For each entry the digits of w_j, of t_j, and of the gap before it. They should be bits.
    pub indices: Vec<Vec<Scalar>>,
    pub rows: Vec<Vec<Scalar>>,
    pub gaps: Vec<Vec<Scalar>>,
    /// The randomness of the ciphertexts, and that of K.
    pub r: Scalar,
    pub tag_r: Scalar,
    pub tag_origin: Origin,
    /// Points added to the ciphertexts at these places.
    pub extras: Vec<(usize, RistrettoPoint)>,
    /// Added to z_T, and times G to W, so that V2 and V5 fail by opposite amounts.
    pub slip: Scalar,
}

pub fn generator(name: &'static str, index: usize) -> RistrettoPoint {
    let mut uniform = [0; 64];
    let mut transcript = Transcript::new("blindtab/generators/v1");
    transcript.append_u64(name, index as u64).challenge_bytes("point", &mut uniform);
    RistrettoPoint::from_uniform_bytes(&uniform)
}

fn digits(value: i64, count: usize) -> Vec<Scalar> {
    (0..count).map(|k| Scalar::from((value >> k & 1) as u8)).collect()
}

fn num(digits: &[Scalar]) -> Scalar {
    digits.iter().enumerate().map(|(k, digit)| Scalar::from(1u64 << k) * digit).sum()
}

fn times(a: &[Scalar], b: &[Scalar]) -> Vec<Scalar> {
    let mut product = vec![Scalar::ZERO; a.len() + b.len() - 1];
    for (i, a) in a.iter().enumerate() {
        product[i..].iter_mut().zip(b).for_each(|(sum, b)| *sum += a * b);
    }
    product
}

fn add_to(sum: &mut [Scalar], terms: &[Scalar]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// E(y; f) = Σ_i y_i Π_k (f_k if bit k of i is set, else X − f_k), straight from the definition.
fn selection(y: &[Scalar], b: &[Scalar], mu: &[Scalar]) -> Vec<Scalar> {
    let mut sum = vec![Scalar::ZERO; b.len() + 1];
    for (i, y) in y.iter().enumerate() {
        let factor =
            |k: usize| if i >> k & 1 == 1 { [mu[k], b[k]] } else { [-mu[k], Scalar::ONE - b[k]] };
        add_to(&mut sum, &(0..b.len()).fold(vec![*y], |term, k| times(&term, &factor(k))));
    }
    sum
}

/// The top coefficient of the term for `i`: 1 if `b` are its bits, and 0 for other bits.
fn weight(i: usize, b: &[Scalar]) -> Scalar {
    b.iter().enumerate().map(|(k, b)| if i >> k & 1 == 1 { *b } else { Scalar::ONE - b }).product()
}

fn encode(points: impl IntoIterator<Item = RistrettoPoint>) -> Vec<u8> {
    points.into_iter().flat_map(|point| point.compress().0).collect()
}

impl Plan {
    /// `entries` are (index, row), in the order to prove. A negative gap wraps around.
    pub fn honest(network: &Network, entries: [(i64, i64); 32]) -> Self {
        let n = (5..).find(|n| 1 << n >= network.rules.ads()).unwrap();
        let q = network.rules.layout().row_bits();
        let r = Scalar::random(&mut seeded(5));
        Self {
            indices: entries.iter().map(|&(index, _)| digits(index, n)).collect(),
            rows: entries.iter().map(|&(_, row)| digits(row, q)).collect(),
            gaps: entries.windows(2).map(|pair| digits(pair[1].0 - pair[0].0 - 1, n)).collect(),
            r,
            tag_r: r,
            tag_origin: HEADER.origin(),
            extras: Vec::new(),
            slip: Scalar::ZERO,
        }
    }

    fn ciphertexts(&self, network: &Network, keys: &[RistrettoPoint]) -> Vec<u8> {
        let rules = &network.rules;
        let mut c = Vec::new();
        for plane in 0..rules.planes() {
            let value = |b: &Vec<Scalar>| -> Scalar {
                (0..1 << b.len())
                    .map(|t| weight(t, b) * Scalar::from(rules.row_value(t, plane)))
                    .sum()
            };
            let values: Vec<_> = self.rows.iter().map(value).collect();
            for ad in 0..rules.ads() {
                let e: Scalar =
                    self.indices.iter().zip(&values).map(|(w, v)| weight(ad, w) * v).sum();
                c.push(keys[c.len()] * self.r + G * e);
            }
        }
        self.extras.iter().for_each(|(place, extra)| c[*place] += extra);
        encode(c)
    }

    pub fn prove(&self, network: &Network) -> Vec<u8> {
        let (rules, rng) = (&network.rules, &mut seeded(6));
        let mut random = |count| (0..count).map(|_| Scalar::random(rng)).collect::<Vec<_>>();
        let (n, q) = (self.indices[0].len(), self.rows[0].len());
        let d = n + q;
        let keys: Vec<_> = network
            .keys
            .as_chunks()
            .0
            .iter()
            .map(|key| codec::point("key", key).unwrap())
            .collect();

        let entries = self.indices.iter().zip(&self.rows).flat_map(|(w, t)| [w, t]);
        let b: Vec<Scalar> = entries.chain(&self.gaps).flatten().copied().collect();
        let mut mu = random(b.len());
        for j in 1..32 {
            let gap = 32 * d + (j - 1) * n;
            let wanted = num(&mu[j * d..][..n]) - num(&mu[(j - 1) * d..][..n]);
            let found = num(&mu[gap..][..n]);
            mu[gap] += wanted - found;
        }
        let (blinds, rho) = (random(2), random(d));
        let bases: Vec<_> =
            (0..b.len()).flat_map(|l| [generator("g", l), generator("h", l)]).collect();
        let commit = |pair: fn(Scalar, Scalar) -> [Scalar; 2], blind: Scalar| {
            let scalars: Vec<_> = b.iter().zip(&mu).flat_map(|(b, mu)| pair(*b, *mu)).collect();
            RistrettoPoint::vartime_multiscalar_mul(scalars, &bases) + generator("H", 0) * blind
        };
        let u = encode([commit(|b, mu| [b, mu * (Scalar::ONE - b - b)], blinds[0])]);
        let w = encode([commit(|_, mu| [mu, -(mu * mu)], blinds[1]) + G * self.slip]);

        let (day, bucket) = (HEADER.day.to_le_bytes(), HEADER.bucket.to_le_bytes());
        let header = [&[1][..], &HEADER.manifest_id, &day, &bucket, &HEADER.binding].concat();
        let tag = Tag::prove(&HEADER.manifest_id, &self.tag_origin, &self.tag_r, &mut seeded(7));
        let (points, z_t) = tag.as_bytes().split_last_chunk().unwrap();
        let tag = [points, (codec::scalar("z_T", z_t).unwrap() + self.slip).as_bytes()].concat();
        let c = self.ciphertexts(network, &keys);
        let s = rules.settings();
        let numbers =
            [s.ads, rules.planes() as u32, s.trustees, s.max_batch, s.view_sigma, s.flag_sigma];
        let mut transcript = Transcript::new("blindtab/ballot/v1");
        transcript.append("rules", numbers.map(u32::to_le_bytes).as_flattened());
        transcript.append("header", &header).append("tag", &tag).append("c", &sha256(&c));
        transcript.append("U", &u).append("W", &w);
        let beta: Vec<_> = transcript
            .challenge_weights("beta", rules.ads())
            .into_iter()
            .map(Scalar::from)
            .collect();
        let gamma: Vec<_> =
            (0..rules.planes()).map(|_| transcript.challenge_scalar("gamma")).collect();

        let on_keys: Vec<_> =
            gamma.iter().flat_map(|gamma| beta.iter().map(move |b| gamma * b)).collect();
        let key = RistrettoPoint::vartime_multiscalar_mul(on_keys, keys);
        let tau =
            |t| (0..gamma.len()).map(|s| gamma[s] * Scalar::from(rules.row_value(t, s))).sum();
        let tau: Vec<Scalar> = (0..1 << q).map(tau).collect();
        let mut p = vec![Scalar::ZERO; d + 1];
        for (b, mu) in b.chunks(d).zip(mu.chunks(d)).take(32) {
            let (of_index, of_row) =
                (selection(&beta, &b[..n], &mu[..n]), selection(&tau, &b[n..], &mu[n..]));
            add_to(&mut p, &times(&of_index, &of_row));
        }
        let big_q = encode(rho.iter().map(|rho| G * rho));
        let big_r = encode(rho.iter().zip(&p).map(|(rho, p)| G * p + key * rho));
        let x = transcript.append("Q", &big_q).append("R", &big_r).challenge_scalar("x");

        let z = rho.iter().rev().fold(self.r, |high, rho| high * x + rho);
        let f = b.iter().zip(&mu).map(|(b, mu)| b * x + mu);
        let responses =
            f.chain([blinds[0] * x + blinds[1], z]).flat_map(|scalar| scalar.to_bytes());
        [header, tag, c, u, w, big_q, big_r, responses.collect()].concat()
    }
}
