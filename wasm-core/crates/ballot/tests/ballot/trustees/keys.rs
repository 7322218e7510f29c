use std::collections::HashSet;

use blindtab_ballot::trustee::{Holder, check_key_share, combine_key_shares};
use blindtab_ballot::{Rules, Settings};
use blindtab_group::transcript::Transcript;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::{RistrettoPoint, Scalar};

use super::cheat::{self, encode, multiples, secrets};
use super::committee::{Committee, EXACT, code, holder, slices};

/// Trustee 2's share for any points.
fn forge(points: &[RistrettoPoint], secrets: &[Scalar]) -> Vec<u8> {
    let mut transcript = Transcript::new("blindtab/key-share/v1");
    transcript.append("context", &holder(2).context).append("signer", &holder(2).signer);
    cheat::prove(transcript, points, secrets, &[G])
}

fn verdict(rules: &Rules, share: &[u8]) -> &'static str {
    code(check_key_share(rules, &holder(2), share))
}

#[test]
fn every_ciphertext_gets_its_own_key_which_is_the_sum_of_the_shares() {
    for trustees in 1..=5 {
        let Committee { rules, key_shares, keys, .. } =
            Committee::new(Settings { trustees, ..EXACT });
        let mut joint = vec![Scalar::ZERO; rules.ciphertexts()];
        for (trustee, share) in key_shares.iter().enumerate() {
            check_key_share(&rules, &holder(trustee), share).unwrap();
            joint.iter_mut().zip(secrets(&rules, trustee)).for_each(|(sum, k)| *sum += k);
        }
        assert_eq!(keys, encode(&multiples(&joint, G)));
        assert_eq!(keys.chunks(32).collect::<HashSet<_>>().len(), rules.ciphertexts());
    }
}

#[test]
fn a_rogue_key_that_cancels_the_other_trustees_is_refused() {
    let Committee { rules, mut key_shares, .. } = Committee::new(EXACT);
    let [first, second, own] = [0, 1, 2].map(|trustee| secrets(&rules, trustee));
    let honest = multiples(&own, G);
    assert_eq!(verdict(&rules, &forge(&honest, &own)), "accepted");

    let rogue: Vec<_> = (0..own.len()).map(|i| (own[i] - first[i] - second[i]) * G).collect();
    key_shares[2] = forge(&rogue, &own);
    // Unchecked, it would give the rogue the whole of every key.
    assert_eq!(combine_key_shares(&rules, &slices(&key_shares)).unwrap(), encode(&honest));
    assert_eq!(verdict(&rules, &key_shares[2]), "bad_key_share");

    // So is one that aims at a single ad, or hides its lack of one log in another.
    let (mut one, mut balanced) = (honest.clone(), honest);
    one[14] = rogue[14];
    balanced[0] -= first[0] * G;
    balanced[1] += first[0] * G;
    assert_eq!(verdict(&rules, &forge(&one, &own)), "bad_key_share");
    assert_eq!(verdict(&rules, &forge(&balanced, &own)), "bad_key_share");
}

#[test]
fn a_repeated_or_zero_key_is_refused_though_its_proof_holds() {
    let rules = Rules::new(EXACT).unwrap();
    for replacement in [secrets(&rules, 2)[0], Scalar::ZERO] {
        let mut own = secrets(&rules, 2);
        own[9] = replacement;
        assert_eq!(verdict(&rules, &forge(&multiples(&own, G), &own)), "bad_key_share");
    }
}

#[test]
fn shares_that_add_up_to_no_key_are_refused() {
    let Committee { rules, mut key_shares, .. } = Committee::new(Settings { trustees: 2, ..EXACT });
    let opposite: Vec<_> = secrets(&rules, 0).iter().map(|k| -k).collect();
    key_shares[1] = forge(&multiples(&opposite, G), &opposite);
    assert_eq!(code(combine_key_shares(&rules, &slices(&key_shares))), "bad_key_share");
    assert_eq!(code(combine_key_shares(&rules, &slices(&key_shares[..1]))), "bad_key_share");
}

#[test]
fn a_share_holds_for_one_trustee_and_one_plan() {
    let Committee { rules, key_shares, .. } = Committee::new(EXACT);
    assert_eq!(verdict(&rules, &key_shares[0]), "bad_key_share");
    let other_plan = Holder { context: [2; 32], ..holder(2) };
    assert_eq!(code(check_key_share(&rules, &other_plan, &key_shares[2])), "bad_key_share");
}

#[test]
fn a_malformed_share_is_its_makers_fault_but_a_newer_one_is_not() {
    let Committee { rules, key_shares, .. } = Committee::new(EXACT);
    let good = &key_shares[2];
    for field in 0..rules.ciphertexts() + 2 {
        let mut share = good.clone();
        share[1 + 32 * field..][..32].fill(0xff);
        assert_eq!(verdict(&rules, &share), "bad_key_share");
    }
    for share in [&[], &good[..good.len() - 1], &[&good[..], &[0]].concat()] {
        assert_eq!(verdict(&rules, share), "bad_key_share");
    }
    assert_eq!(verdict(&rules, &[&[2], &good[1..]].concat()), "unknown_version");
}
