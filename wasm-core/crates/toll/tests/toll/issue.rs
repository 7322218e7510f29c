//! Keys, requests and replies, with a cheating issuer and a cheating wallet.

use blindtab_group::Coded;
use blindtab_toll::issue::{self, Request};
use blindtab_toll::suite::rsa;
use blindtab_toll::{Holder, Key, Scheme, Suite, Terms, TollError, Verifier};
use bls12_381::{G1Affine, G1Projective, G2Affine};

use crate::support::{Operator, holder, root};

fn code<T>(result: Result<T, TollError>) -> &'static str {
    result.err().map_or("accepted", |error| error.code())
}

#[test]
fn every_term_changes_the_key_id() {
    let base = Operator::new(Scheme::Basic, Suite::Voprf).key;
    let changes: [fn(&mut Terms); 6] = [
        |terms| terms.scheme = Scheme::Spot,
        |terms| terms.public_key[0] ^= 2,
        |terms| terms.price_class.push('s'),
        |terms| terms.price += 1,
        |terms| terms.not_before += 1,
        |terms| terms.not_after += 1,
    ];
    for change in changes {
        let mut terms = base.terms().clone();
        change(&mut terms);
        assert_ne!(Key::new(terms).unwrap().id(), base.id());
    }
}

#[test]
fn malformed_terms_and_public_keys_are_refused() {
    let base = Operator::new(Scheme::Basic, Suite::Voprf).key;
    let changes: [fn(&mut Terms); 3] = [
        |terms| terms.suite = Suite::Bls,
        |terms| terms.price_class.clear(),
        |terms| terms.not_after = terms.not_before,
    ];
    for change in changes {
        let mut terms = base.terms().clone();
        change(&mut terms);
        assert_eq!(code(Key::new(terms)), "bad_key");
    }
    let identity = [&[0xc0][..], &[0; 95]].concat();
    let outside = (1..=u8::MAX)
        .map(|x| [&[0x80][..], &[0; 94], &[x]].concat().try_into().unwrap())
        .find(|bytes| G2Affine::from_compressed_unchecked(bytes).is_some().into())
        .unwrap();
    let (even, short) = ([0xfe; 256], [0x7f; 256]);
    for (suite, key) in [
        (Suite::Voprf, &[0; 32][..]),
        (Suite::Bls, &identity),
        (Suite::Bls, &outside),
        (Suite::Rsa2048, &[0xff; 128]),
        (Suite::Rsa2048, &even),
        (Suite::Rsa2048, &short),
    ] {
        assert_eq!(code(suite.check_public_key(key)), "bad_key");
    }
}

#[test]
fn a_reply_under_an_unlisted_key_is_refused() {
    for suite in [Suite::Voprf, Suite::Bls] {
        let [listed, other] = [1, 9].map(|seed| Operator::seeded(Scheme::Basic, suite, seed));
        let request = issue::request(&listed.key, &holder("A"), 0, 3).unwrap();
        let reply = other.reply("A", &request).unwrap();
        assert_eq!(code(issue::finish(&listed.key, &holder("A"), 0, 3, &reply)), "bad_proof");
    }
}

#[test]
fn a_reply_with_two_tokens_swapped_or_one_missing_is_refused() {
    for (suite, length) in [(Suite::Voprf, 32), (Suite::Bls, 48), (Suite::Rsa2048, 256)] {
        let operator = Operator::new(Scheme::Basic, suite);
        let request = issue::request(&operator.key, &holder("A"), 0, 3).unwrap();
        let mut reply = operator.reply("A", &request).unwrap();
        let finish =
            |count, reply: &[u8]| issue::finish(&operator.key, &holder("A"), 0, count, reply);
        assert_eq!(finish(3, &reply).unwrap().len(), 3);
        assert_eq!(code(finish(4, &reply)), "bad_proof");
        assert_eq!(code(finish(3, &reply[..reply.len() - 1])), "bad_length");
        reply[3 + length..3 + 3 * length].rotate_left(length);
        assert_eq!(code(finish(3, &reply)), "bad_proof");
    }
}

#[test]
fn only_spot_tells_the_issuer_the_ids() {
    for scheme in crate::support::SCHEMES {
        let key = Operator::new(scheme, Suite::Voprf).key;
        let ids = holder("A").ids(&key, 5, 2).unwrap();
        let bytes = issue::request(&key, &holder("A"), 5, 2).unwrap();
        let seen = Request::from_bytes(&key, "A", &bytes).unwrap();
        assert_eq!(seen.ids(), if scheme == Scheme::Spot { &ids[..] } else { &[] });
    }
}

#[test]
fn a_spot_request_sent_from_another_account_gets_no_tokens() {
    let operator = Operator::new(Scheme::Spot, Suite::Voprf);
    let request = issue::request(&operator.key, &holder("A"), 0, 2).unwrap();
    let reply = operator.reply("B", &request).unwrap();
    assert_eq!(code(issue::finish(&operator.key, &holder("A"), 0, 2, &reply)), "bad_proof");
}

#[test]
fn tokens_differ_by_seed_account_key_and_index() {
    let [key, other] = [1, 2].map(|seed| Operator::seeded(Scheme::Basic, Suite::Voprf, seed).key);
    let reseeded = Holder::new(&[8; 32], "A").unwrap();
    let mut requests = [
        issue::request(&key, &holder("A"), 0, 1),
        issue::request(&key, &holder("A"), 1, 1),
        issue::request(&key, &holder("B"), 0, 1),
        issue::request(&other, &holder("A"), 0, 1),
        issue::request(&key, &reseeded, 0, 1),
    ]
    .map(Result::unwrap);
    requests.sort();
    assert!(requests.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn malformed_requests_are_refused_by_cause() {
    for suite in Suite::ALL {
        let operator = Operator::new(Scheme::Basic, suite);
        let good = issue::request(&operator.key, &holder("A"), 0, 1).unwrap();
        let sign = |bytes: &[u8]| code(operator.reply("A", bytes));
        assert_eq!(sign(&[&[2], &good[1..]].concat()), "unknown_version");
        assert_eq!(sign(&[&good[..], &[0]].concat()), "bad_length");
        assert_eq!(sign(&[1, 0, 0]), "bad_token_request");
        assert_eq!(sign(&[1, 0xe9, 3]), "bad_token_request");
        assert_eq!(sign(&[&good[..3], &vec![0xff; good.len() - 3]].concat()), "bad_encoding");
        assert_eq!(
            code(issue::request(&operator.key, &holder("A"), u32::MAX, 2)),
            "bad_token_request"
        );
    }
}

#[test]
fn bls_signs_neither_the_identity_nor_a_point_outside_the_subgroup() {
    let operator = Operator::new(Scheme::Basic, Suite::Bls);
    let outside = (1..=u8::MAX)
        .map(|x| [&[0x80][..], &[0; 46], &[x]].concat().try_into().unwrap())
        .find(|bytes| G1Affine::from_compressed_unchecked(bytes).is_some().into())
        .unwrap();
    for point in [G1Affine::identity().to_compressed(), outside] {
        assert_eq!(code(operator.reply("A", &[&[1, 1, 0][..], &point].concat())), "bad_encoding");
    }
}

#[test]
fn bls_errors_that_cancel_are_each_found_in_a_batch() {
    let operator = Operator::new(Scheme::Basic, Suite::Bls);
    let mut car = operator.car("A", 40);
    for (token, error) in [(3, G1Projective::generator()), (4, -G1Projective::generator())] {
        let sigma = G1Affine::from_compressed(car.proofs[token][..].try_into().unwrap()).unwrap();
        car.proofs[token] = G1Affine::from(error + sigma).to_compressed().into();
    }
    car.proofs[0] = vec![0; 48];
    let ids = car.holder.ids(&operator.key, car.first, 40).unwrap();
    let tokens: Vec<_> = ids.iter().zip(car.proofs.iter().map(Vec::as_slice)).collect();
    let expected: Vec<_> = (0..40).map(|token| ![0, 3, 4].contains(&token)).collect();
    assert_eq!(operator.verifier().verify(&tokens).unwrap(), expected);
}

#[test]
fn a_faulty_rsa_signature_never_leaves() {
    let Operator { key, secret } = Operator::new(Scheme::Basic, Suite::Rsa2048);
    let input = &issue::request(&key, &holder("A"), 0, 1).unwrap()[3..];
    let mut signature = root(&key.terms().public_key, &secret, input);
    assert_eq!(code(issue::rsa_reply(&key, &[input], &[&signature])), "accepted");
    assert_eq!(code(issue::rsa_reply(&key, &[input, input], &[&signature])), "bad_key");
    signature[100] ^= 1;
    assert_eq!(code(issue::rsa_reply(&key, &[input], &[&signature])), "bad_key");
}

#[test]
fn rsa_takes_numbers_and_salts_of_the_right_length_only() {
    let key = Operator::new(Scheme::Basic, Suite::Rsa2048).key;
    let one = [&[0; 255][..], &[1]].concat();
    assert_eq!(code(issue::rsa_reply(&key, &[&one], &[&one])), "accepted");
    assert_eq!(code(issue::rsa_reply(&key, &[&one], &[[1]])), "bad_key");

    let key = rsa::PublicKey::from_modulus(&key.terms().public_key).unwrap();
    assert_eq!(code(key.finalize(&[key.input(b"id", &[], &one).unwrap()], &[])), "bad_proof");
    assert!(!key.verify(b"id", 256, &one));
}

#[test]
fn a_modulus_with_a_small_factor_gets_no_request() {
    let mut terms = Operator::new(Scheme::Basic, Suite::Rsa2048).key.terms().clone();
    terms.public_key = vec![0xff; 256];
    assert_eq!(code(issue::request(&Key::new(terms).unwrap(), &holder("A"), 0, 20)), "bad_key");
}

#[test]
fn the_wrong_secret_is_an_error_and_not_a_verdict() {
    for suite in [Suite::Voprf, Suite::Bls] {
        let mut operator = Operator::new(Scheme::Basic, suite);
        operator.secret = Operator::seeded(Scheme::Basic, suite, 9).secret;
        let request = issue::request(&operator.key, &holder("A"), 0, 1).unwrap();
        assert_eq!(code(operator.reply("A", &request)), "bad_key");
        let expected = if suite == Suite::Voprf { "bad_key" } else { "accepted" };
        assert_eq!(code(Verifier::new(&operator.key, Some(&operator.secret))), expected);
        assert_eq!(code(Verifier::new(&operator.key, None)), expected);
    }
}
