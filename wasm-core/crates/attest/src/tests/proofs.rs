//! Honest proofs: they verify, and their responses say nothing.

use super::*;
use crate::params::{CREDENTIAL_MASK, Mask, OPENING_MASK, TPM_MASK};

const CELLS: usize = 64;

/// Counts responses by their place in their range, and by their low bits.
struct Histogram {
    mask: Mask,
    high: [f64; CELLS],
    low: [f64; CELLS],
    extremes: (i64, i64),
}

impl Histogram {
    fn new(mask: Mask) -> Self {
        Self { mask, high: [0.0; CELLS], low: [0.0; CELLS], extremes: (0, 0) }
    }

    fn add(&mut self, responses: &[Poly]) {
        let bound = self.mask.bound();
        for x in responses.iter().flat_map(Poly::centred) {
            self.high[((x + bound) * CELLS as i64 / (2 * bound)) as usize] += 1.0;
            self.low[x as usize % CELLS] += 1.0;
            self.extremes = (self.extremes.0.min(x), self.extremes.1.max(x));
        }
    }

    fn assert_uniform(&self) {
        let total: f64 = self.high.iter().sum();
        for cells in [self.high, self.low] {
            assert!(
                chi_square_deviations(cells.into_iter().map(|seen| (seen, total / CELLS as f64)))
                    < 4.0
            );
        }
        // Twenty mean gaps between samples. For the TPM's responses that is no gap at all.
        let (bound, (least, most)) = (self.mask.bound(), self.extremes);
        let slack = (40.0 * bound as f64 / total) as i64;
        assert!(least <= slack - bound && most >= bound - 1 - slack, "{least} to {most}");
    }
}

#[test]
fn two_hundred_attestations_verify_and_their_responses_are_uniform() {
    let (mut car, verifier) = (Car::new(1), verifier(&road(1)));
    let mut histograms = [TPM_MASK, CREDENTIAL_MASK, OPENING_MASK].map(Histogram::new);
    for _ in 0..200 {
        let bytes = car.attest(&road(1));
        assert!(verifier.verify(&bytes, &[]).is_ok());
        let Attestation { key, credential, .. } = Attestation::from_bytes(&bytes).unwrap();
        histograms[0].add(key.responses.as_flattened());
        histograms[1].add(&credential.z);
        histograms[2].add(&credential.z_prime);
    }
    histograms.iter().for_each(Histogram::assert_uniform);
}

#[test]
fn the_provers_restart_as_often_as_their_bounds_predict() {
    let successes = if std::env::var_os("BLINDTAB_FULL").is_some() { 1000 } else { 100 };
    let assert_mean = |expected: f64, succeeds: &mut dyn FnMut() -> bool| {
        let last = (1..).filter(|_| succeeds()).nth(successes - 1).unwrap();
        let mean = f64::from(last) / successes as f64;
        println!("{mean} attempts");
        assert!((mean / expected - 1.0).abs() < 0.25, "{mean} attempts");
    };
    let (cheat, mut coins) = (Cheat::new(&Car::new(1)), coins(2));
    let statement = cheat.statement();
    let prover = key::Prover::new(&statement, &cheat.witness);
    assert_mean(2.2, &mut || prover.attempt(&mut coins).is_some());

    let key = prover.prove(&mut coins);
    let statement = host_statement(&key);
    let prover = credential::Prover::new(&statement, &cheat.tag, &cheat.s);
    assert_mean(2.6, &mut || prover.attempt(&mut coins).is_short());
}

#[test]
fn nothing_but_the_pseudonym_repeats_between_attestations() {
    let mut car = Car::new(1);
    let [x, y] = [(); 2].map(|()| Attestation::from_bytes(&car.attest(&road(1))).unwrap());
    let near = |x: &Poly, y: &Poly| Pseudonym(x.clone()).links(&Pseudonym(y.clone()));
    assert!(x.key.pseudonym == y.key.pseudonym, "fresh noise would average away");
    assert_ne!(x.frame_key, y.frame_key);
    assert!(!near(&x.key.commitment, &y.key.commitment));
    assert!(x.credential.t.iter().zip(&y.credential.t).all(|(x, y)| !near(x, y)));
    assert!(car.storage().pseudonym_noise(&road(1)) != car.storage().pseudonym_noise(&road(2)));
}
