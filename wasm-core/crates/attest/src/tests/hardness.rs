//! The core-SVP estimate: the least BKZ block size `b` that breaks each problem, at a cost of
//! `2^(0.292b)`. `docs/attest-protocol.md` prints this table.

use std::f64::consts::{E, PI};

use crate::params::*;

/// 128 bits.
const LEAST_BLOCK: usize = 439;

/// `log₂ δ`, the root Hermite factor.
fn log_delta(b: usize) -> f64 {
    let b = b as f64;
    ((PI * b).powf(1.0 / b) * b / (2.0 * PI * E)).log2() / (2.0 * b - 2.0)
}

struct Ring {
    d: usize,
    q: f64,
}

impl Ring {
    /// The primal attack, with the best number of samples.
    fn lwe(&self, secret: f64, error: f64, sample_polys: usize) -> usize {
        let d = self.d as f64;
        let breaks = |b: usize| {
            let (delta, needed) = (log_delta(b), (error * (b as f64).sqrt()).log2());
            (16..=sample_polys * self.d).step_by(16).any(|m| {
                let (m, n) = (m as f64, d + m as f64 + 1.0);
                needed
                    <= (2.0 * b as f64 - n) * delta
                        + (m * self.q.log2() + d * (error / secret).log2()) / n
            })
        };
        (50..).find(|&b| breaks(b)).unwrap()
    }

    /// With the best number of columns. A bound of `q` or more needs no lattice reduction at all.
    fn sis(&self, column_polys: usize, bound: f64) -> usize {
        if bound >= self.q {
            return 0;
        }
        // Rounded to a tenth of a bit, in the attacker's favour.
        let bits = (10.0 * bound.log2()).ceil() / 10.0;
        let volume = self.d as f64 * self.q.log2();
        let breaks = |b: usize| {
            let delta = log_delta(b);
            let m = (volume / delta).sqrt().round().min((column_polys * self.d) as f64);
            m * delta + volume / m <= bits
        };
        (50..).find(|&b| breaks(b)).unwrap()
    }
}

/// The deviation of a uniform choice among `count` consecutive integers.
fn uniform(count: i64) -> f64 {
    ((count * count - 1) as f64 / 12.0).sqrt()
}

/// The norm of a vector with this many polynomials at each bound.
fn norm(parts: &[(usize, f64)]) -> f64 {
    parts.iter().map(|&(polys, bound)| (polys * D) as f64 * bound * bound).sum::<f64>().sqrt()
}

#[test]
fn every_problem_needs_more_than_128_bits() {
    let ring = Ring { d: D, q: Q as f64 };
    let ternary = uniform(3);
    let response =
        norm(&[(WIDTH, CREDENTIAL_MASK.range() as f64), (OPENING, OPENING_MASK.range() as f64)]);
    // Two TPM transcripts give a key and an error, each a difference times a ternary polynomial.
    let extracted_key = (2 * D) as f64 * TPM_MASK.range() as f64;
    let extracted_error = D as f64 * f64::from(1 << DROPPED_BITS);
    assert!(2.0 * extracted_error <= NEAR as f64, "two pseudonyms of one key must be near");
    let framing = norm(&[(1, 2.0 * extracted_key), (1, 2.0 * extracted_error + NEAR as f64)]);

    let table = [
        ("trapdoor and TPM keys", ring.lwe(ternary, ternary, 1)),
        ("commitment hiding", ring.lwe(ternary, ternary, 4)),
        ("pseudonyms", ring.lwe(ternary, uniform(2 * NOISE), 4)),
        ("commitment binding", ring.sis(WIDTH + OPENING, 8.0 * WEIGHT as f64 * response)),
        ("forged credential", ring.sis(WIDTH + 2, 4.0 * response)),
        ("the same, through the trapdoor", ring.sis(4, (TRAPDOOR_NORM + 1.0) * 4.0 * response)),
        ("framing a pseudonym", ring.sis(2, framing)),
    ];
    assert!(table.iter().all(|&(_, block)| block >= LEAST_BLOCK), "{table:?}");
    assert_eq!(table.map(|(_, block)| block), [660, 660, 694, 885, 1105, 760, 2698]);
    assert_eq!(ring.lwe(ternary, uniform(2 * NOISE), 16), 694, "more basenames do not help");
}

#[test]
fn challenges_and_tags_have_128_bits() {
    let sparse: f64 = (0..WEIGHT).map(|k| (2.0 * (D - k) as f64 / (k + 1) as f64).log2()).sum();
    let monomials = ROUNDS as f64 * (2.0 * D as f64).log2();
    assert_eq!([sparse, monomials, 2.0 * (Q as f64).log2()].map(f64::round), [136.0, 130.0, 128.0]);
    assert_eq!(Q % 8, 3);
}

#[test]
fn the_papers_set_fails() {
    let paper = Ring { d: 512, q: 7583.0 };
    // Its trapdoor is ternary, but its estimate takes a deviation of 6.
    assert_eq!(paper.lwe(uniform(3), uniform(3), 1), 320);
    assert_eq!(paper.lwe(uniform(3), 6.0, 2), 427);
    // Its credentials have four polynomials of width 5.7 million, which is 752 times q.
    assert_eq!(paper.sis(4, 5_702_164.5 * (4.0 * 512f64).sqrt()), 0);
}

#[test]
fn half_the_degree_fails() {
    assert_eq!(Ring { d: D / 2, q: Q as f64 }.lwe(uniform(3), uniform(3), 1), 250);
}

#[test]
fn the_estimate_gives_ml_kem_512_its_published_block_size() {
    let width = 1.5f64.sqrt();
    assert_eq!(Ring { d: 512, q: 3329.0 }.lwe(width, width, 1), 406);
}
