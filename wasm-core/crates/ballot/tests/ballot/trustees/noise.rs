use blindtab_ballot::noise::{NoiseBallot, NoiseSeed, NoiseTerms};
use blindtab_ballot::{COUNTERS, Layout, Rules, Settings, Sum, Tag};
use curve25519_dalek::Scalar;

use super::committee::{Committee, EXACT, MANIFEST, NOISED, code, noise_seed};
use crate::network::seeded;

const SIGMAS: [f64; COUNTERS] = [32.0, 8.0, 8.0, 32.0, 8.0, 8.0, 32.0, 32.0];

/// The mean of `f` over some errors, each in units of its standard deviation.
fn mean(errors: &[f64], f: impl Fn(f64) -> f64) -> f64 {
    errors.iter().copied().map(f).sum::<f64>() / errors.len() as f64
}

#[test]
fn a_victim_among_known_ballots_is_read_with_the_variance_of_all_trustees_noise() {
    const ADS: usize = 1_000;
    let committee = Committee::new(Settings { ads: ADS as u32, ..NOISED });
    let (victim, padding) = ([3, 1, 1, 1, 1, 1, 1, 0], [2, 0, 0, 1, 0, 0, 0, 1]);
    let mut tally = committee.encrypt(1, &[victim; 32]);
    let known = committee.encrypt(2, &[padding; 32]);
    tally.batch.tags.extend(known.batch.tags);
    tally.sum.add(&known.sum);
    (0..3).for_each(|trustee| committee.add_noise(&mut tally, trustee));
    let totals = committee.open(&tally, 2).unwrap();

    for (counter, sigma) in SIGMAS.into_iter().enumerate() {
        let truth = |ad| if ad < 32 { victim[counter] + padding[counter] } else { 0 };
        let error = |ad: usize| f64::from(totals[ad][counter] - truth(ad)) / (sigma * 3f64.sqrt());
        let errors: Vec<_> = (0..ADS).map(error).collect();
        // Four standard errors. One trustee's noise missing would make the variance 0.67.
        assert!(mean(&errors, |x| x).abs() < 0.13, "counter {counter}");
        assert!((mean(&errors, |x| x * x) - 1.0).abs() < 0.18, "counter {counter}");
    }

    // With two trustees' seeds the server removes their noise, and exactly the third's is left.
    let samples = [0, 1, 2].map(|trustee| noise_seed(trustee).samples(&committee.rules).unwrap());
    let read = |c| i64::from(totals[0][c] - padding[c]) - samples[0][0][c] - samples[1][0][c];
    assert!((0..COUNTERS).all(|c| read(c) == i64::from(victim[c]) + samples[2][0][c]));
}

#[test]
fn samples_are_gaussian_and_independent_across_counters_and_ads() {
    let rules = Rules::new(Settings { ads: 1 << 16, ..NOISED }).unwrap();
    let samples = noise_seed(0).samples(&rules).unwrap();
    let column = |c: usize| samples.iter().map(move |own| own[c] as f64 / SIGMAS[c]);
    let columns: Vec<Vec<_>> = (0..COUNTERS).map(|c| column(c).collect()).collect();
    let correlation =
        |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / b.len() as f64;
    for (c, column) in columns.iter().enumerate() {
        assert!(mean(column, |x| x).abs() < 0.016);
        assert!((mean(column, |x| x * x) - 1.0).abs() < 0.023);
        assert!((mean(column, |x| x.powi(4)) - 3.0).abs() < 0.16);
        assert!(correlation(column, &column[1..]).abs() < 0.016);
        assert!(columns[..c].iter().all(|other| correlation(column, other).abs() < 0.016));
    }
}

#[test]
fn a_layout_gets_noise_on_the_counters_that_it_keeps() {
    for (layout, kept) in [(Layout::Lean, 3), (Layout::Full, 8), (Layout::Wide, 8)] {
        let committee = Committee::new(Settings { layout, trustees: 1, ..NOISED });
        let mut tally = committee.encrypt(1, &[]);
        committee.add_noise(&mut tally, 0);
        let totals = committee.open(&tally, 1).unwrap();
        let samples = noise_seed(0).samples(&committee.rules).unwrap();
        assert!(totals.iter().map(|own| own.map(i64::from)).eq(samples.iter().copied()));
        assert!((0..COUNTERS).all(|c| totals.iter().any(|own| own[c] != 0) == (c < kept)));
    }
}

#[test]
fn noise_left_out_of_the_sum_leaves_it_masked() {
    let committee = Committee::new(Settings { view_sigma: 4, flag_sigma: 1, ..NOISED });
    let mut tally = committee.encrypt(1, &[]);
    (0..3).for_each(|trustee| committee.add_noise(&mut tally, trustee));
    assert_eq!(code(committee.open(&tally, 1)), "accepted");
    tally.sum.subtract(&Sum::from_bytes(&committee.rules, &committee.noise(1).sum).unwrap());
    assert_eq!(code(committee.open(&tally, 1)), "corrupt_batch");
}

#[test]
fn noise_forged_in_a_trustees_name_has_a_valid_tag_but_not_its_key() {
    let committee = Committee::new(NOISED);
    let (terms, rng) = (committee.terms(0), &mut seeded(1));
    let tag = Tag::prove(&MANIFEST, &terms.origin(), &Scalar::random(rng), rng);
    assert!(tag.verify(&MANIFEST, &terms.origin()).is_ok());

    assert_eq!(*committee.noise(0).tag.key(), noise_seed(0).key());
    assert_ne!(*tag.key(), noise_seed(0).key());
    let forged = NoiseBallot { tag, ..committee.noise(0) };
    assert_eq!(code(noise_seed(0).audit(&terms, &forged)), "bad_noise");
}

#[test]
fn an_audit_catches_biased_or_absent_noise_and_a_borrowed_tag() {
    let committee = Committee::new(NOISED);
    let (rules, terms, honest) = (&committee.rules, committee.terms(0), committee.noise(0));
    let audit = |terms: &NoiseTerms, ballot: &NoiseBallot| code(noise_seed(0).audit(terms, ballot));
    assert_eq!(audit(&terms, &honest), "accepted");

    // Two encryptions with one r differ by their counts alone, so this adds counts under K'.
    let shifted = |counts: &[[i32; COUNTERS]]| {
        let mut sum = Sum::from_bytes(rules, &honest.sum).unwrap();
        sum.add(&committee.encrypt(1, counts).sum);
        sum.subtract(&committee.encrypt(1, &[]).sum);
        NoiseBallot { tag: honest.tag, sum: sum.to_bytes() }
    };
    let samples = noise_seed(0).samples(rules).unwrap();
    let cancelling: Vec<_> = samples.iter().map(|own| own.map(|x| -x as i32)).collect();
    assert_eq!(audit(&terms, &shifted(&[])), "accepted");
    assert_eq!(audit(&terms, &shifted(&[[0, 0, 0, 0, 0, 0, 0, 1]])), "bad_noise");
    assert_eq!(audit(&terms, &shifted(&cancelling)), "bad_noise");

    assert_eq!(audit(&NoiseTerms { serial: [9; 16], ..terms }, &honest), "bad_noise");
    assert_eq!(audit(&NoiseTerms { trustee: 1, ..terms }, &honest), "bad_noise");
    assert_eq!(audit(&NoiseTerms { manifest_id: [8; 32], ..terms }, &honest), "bad_noise");
    assert_eq!(code(noise_seed(1).audit(&terms, &honest)), "bad_noise");
    let tag = noise_seed(1).ballot(&terms).unwrap().tag;
    assert_eq!(audit(&terms, &NoiseBallot { tag, sum: honest.sum.clone() }), "bad_noise");
}

#[test]
fn one_seed_under_other_terms_never_repeats_a_nonce() {
    let committee = Committee::new(NOISED);
    let terms = committee.terms(0);
    let commitment = |terms| noise_seed(0).ballot(&terms).unwrap().tag.as_bytes()[32..64].to_vec();
    for other in [
        NoiseTerms { serial: [9; 16], ..terms },
        NoiseTerms { trustee: 1, ..terms },
        NoiseTerms { manifest_id: [8; 32], ..terms },
    ] {
        assert_ne!(commitment(other), commitment(terms));
    }
}

#[test]
fn noise_needs_noised_rules_a_listed_trustee_and_whole_keys() {
    let (noised, exact) = (Committee::new(NOISED), Committee::new(EXACT));
    let make = |terms| code(noise_seed(0).ballot(&terms));
    assert_eq!(make(exact.terms(0)), "bad_noise");
    assert_eq!(make(noised.terms(3)), "bad_noise");
    assert_eq!(make(NoiseTerms { keys: &noised.keys[32..], ..noised.terms(0) }), "bad_length");
    assert_eq!(make(NoiseTerms { keys: &[0xff; 15 * 32], ..noised.terms(0) }), "bad_encoding");
    assert!(NoiseSeed::from_bytes(&[0; 31]).is_err());
}
