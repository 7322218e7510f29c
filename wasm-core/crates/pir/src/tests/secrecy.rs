//! Round trips would pass with no secret and no error at all, so these look at both directly.

use std::collections::HashSet;

use super::integers::*;
use super::{CATALOG_HASH, params, rng};
use crate::client::request::encrypt_choices;
use crate::client::secret::error;
use crate::server::rns;
use crate::xof::Role;
use crate::{Secret, request};

/// The secret of a request, and the errors of its six keys as they are on the wire.
fn secret_and_errors(rng: &mut rand_chacha::ChaCha20Rng) -> (Poly, Vec<Poly>) {
    let (request, secret) = request(&params(128, 128, 1), &CATALOG_HASH, &[3; 32], rng).unwrap();
    let s: Poly = secret.0.iter().map(|&s| s.into()).collect();
    let [kb, gb, _] = parse_request(&request);
    let error = |b: &Poly, a: Poly, positions, weight: usize, modulus| -> Poly {
        let phase = add_products(b, [(&a, &s)], modulus);
        let message = substitute(&s, rotation(128, positions));
        phase.iter().zip(message).map(|(x, m)| centre(x - (m << weight), modulus)).collect()
    };
    let baby = (0..4).map(|j| error(&kb[j], public(0, j, 3), 1, 18 + 18 * j, WIDE));
    let giant = (0..2).map(|j| error(&gb[j], public(1, j, 2), 64, 22 + 19 * j, NARROW));
    let errors = baby.chain(giant).collect();
    (s, errors)
}

fn correlation(a: &[i128], b: &[i128]) -> f64 {
    let dot = |a: &[i128], b: &[i128]| a.iter().zip(b).map(|(a, b)| a * b).sum::<i128>() as f64;
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn every_key_carries_an_error_of_variance_ten_and_a_half() {
    let mut rng = rng(1);
    let requests: Vec<_> = (0..4).map(|_| secret_and_errors(&mut rng).1).collect();
    for key in 0..6 {
        let samples: Poly = requests.iter().flat_map(|errors| errors[key].clone()).collect();
        let variance = variance(samples.iter().map(|&e| e as f64));
        assert!((variance / 10.5 - 1.0).abs() < 0.05, "key {key} has variance {variance}");
        assert!(samples.iter().all(|e| e.abs() <= 21));
        assert!(samples.iter().sum::<i128>().abs() < 2000, "key {key} is biased");
    }
}

#[test]
fn the_secret_is_balanced_and_ternary() {
    let (s, _) = secret_and_errors(&mut rng(2));
    let counts = [-1, 0, 1].map(|value| s.iter().filter(|&&s| s == value).count());
    assert_eq!(counts.iter().sum::<usize>(), N);
    // Four standard deviations.
    assert!(counts.iter().all(|count| count.abs_diff(N / 3) < 120), "{counts:?}");
}

#[test]
fn no_secret_or_error_resembles_another_in_this_request_or_the_next() {
    let mut rng = rng(3);
    let mut drawn = Vec::new();
    for _ in 0..2 {
        let (s, errors) = secret_and_errors(&mut rng);
        drawn.push(s);
        drawn.extend(errors);
    }
    for (i, a) in drawn.iter().enumerate() {
        assert!(drawn[..i].iter().all(|b| correlation(a, b).abs() < 0.08), "polynomial {i}");
    }
}

/// Dividing by `P` hides a query's error from the test above, so this one plants a large error.
#[test]
fn every_block_is_encrypted_with_its_own_error_even_if_nothing_is_chosen() {
    let params = params(512, 512, 3);
    let secret = Secret::generate(&mut rng(4));
    let queries = |planted: usize| {
        let mut draws = 0;
        let body = encrypt_choices(&params, &[-1; 24], &secret, &mut || {
            draws += 1;
            let mut error = error(&mut rng(draws as u64));
            error.iter_mut().for_each(|e| *e += i32::from(draws == planted) << 28);
            error
        });
        let [_, _, queries] = parse_request(&[&[0; 33][..], &body].concat());
        queries
    };
    let plain = queries(0);
    for block in 0..3 {
        let changed: Vec<_> = queries(7 + block).iter().zip(&plain).map(|(a, b)| a != b).collect();
        assert_eq!(changed, [0, 1, 2].map(|other| other == block));
    }

    // With nothing chosen, P·b + A·s is rounding error alone, for this block's A and no other.
    let s: Poly = secret.0.iter().map(|&s| s.into()).collect();
    for (block, b) in plain.iter().enumerate() {
        let scaled: Poly = b.iter().map(|b| b * PRIMES[2]).collect();
        let phase = add_products(&scaled, [(&public(2, block, 3), &s)], WIDE);
        assert!(phase.iter().all(|x| x.abs() <= PRIMES[2] / 2 + 21), "block {block}");
    }
}

#[test]
fn no_public_polynomial_repeats_across_roles_blocks_or_primes() {
    let uses = [(Role::BabyKey, 4), (Role::GiantKey, 2), (Role::Query, 32)];
    let mut starts = HashSet::new();
    for (role, i) in uses.into_iter().flat_map(|(role, count)| (0..count).map(move |i| (role, i))) {
        for (mut poly, prime) in rns::public::<3>(role, i).into_iter().zip(crate::ring::WIDE) {
            prime.inverse(&mut poly);
            assert!(starts.insert(poly[..4].to_vec()));
        }
    }
    assert_eq!(starts.len(), 38 * 3);
}
