//! A server that wants one victim's ballot opened.

use blindtab_ballot::trustee::{self, Batch, TrusteeError};
use blindtab_ballot::{Origin, Sum, Tag};
use blindtab_group::codec;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::{RistrettoPoint, Scalar};

use super::committee::{Committee, EXACT, MANIFEST, ORIGIN, code, slices};
use crate::network::seeded;

fn own_tag(seed: u64) -> (Origin, Tag) {
    let rng = &mut seeded(seed);
    (ORIGIN, Tag::prove(&MANIFEST, &ORIGIN, &Scalar::random(rng), rng))
}

fn check(tags: Vec<(Origin, Tag)>) -> Result<(), TrusteeError> {
    Batch { manifest_id: MANIFEST, tags }.check(&mut seeded(0)).map(drop)
}

fn tag(key: RistrettoPoint, commitment: RistrettoPoint, response: Scalar) -> (Origin, Tag) {
    let parts = [key.compress().0, commitment.compress().0, response.to_bytes()];
    (ORIGIN, Tag::from_bytes(parts.as_flattened()).unwrap())
}

fn parts(tag: &Tag) -> (RistrettoPoint, RistrettoPoint, Scalar) {
    let parts = tag.as_bytes().as_chunks().0;
    let point = |index| codec::point("part", &parts[index]).unwrap();
    (point(0), point(1), codec::scalar("z", &parts[2]).unwrap())
}

fn challenge(key: &RistrettoPoint, commitment: &RistrettoPoint) -> Scalar {
    (Transcript::new("blindtab/tag/v1").append("manifest", &MANIFEST).append("kind", b"ballot"))
        .append_u64("day", 20_000)
        .append_u64("bucket", 3)
        .append_point("K", key)
        .append_point("T", commitment)
        .challenge_scalar("e")
}

#[test]
fn a_key_related_to_the_victims_is_refused() {
    let (key, commitment, z) = parts(&own_tag(1).1);
    let e = challenge(&key, &commitment);
    assert_eq!(z * G, commitment + e * key);

    // Each would satisfy the equation under the victim's challenge. The share for it would give
    // the share for K, though K itself is spent.
    for related in [
        tag(key + G, commitment, z + e),
        tag(-key, -commitment, -z),
        tag(key + key, commitment + commitment, z + z),
        // And this one under the new challenge, were it not for the missing log of K.
        tag(key + G, commitment, z + challenge(&(key + G), &commitment)),
    ] {
        assert_eq!(check(vec![own_tag(2), related]), Err(TrusteeError::Tag { position: 1 }));
    }
}

#[test]
fn two_bad_tags_cannot_cancel() {
    let [first, second] = [1, 2].map(|seed| parts(&own_tag(seed).1));
    let first = tag(first.0, first.1, first.2 + Scalar::ONE);
    let second = tag(second.0, second.1, second.2 - Scalar::ONE);
    assert_eq!(check(vec![first, second]), Err(TrusteeError::Tag { position: 0 }));
}

#[test]
fn a_batch_cannot_be_padded_with_copies_or_with_the_identity() {
    let copies = vec![own_tag(1), own_tag(2), own_tag(1)];
    assert_eq!(check(copies), Err(TrusteeError::RepeatedKey { first: 0, second: 2 }));

    let zero = Tag::prove(&MANIFEST, &ORIGIN, &Scalar::ZERO, &mut seeded(1));
    assert_eq!(code(check(vec![own_tag(1), (ORIGIN, zero)])), "bad_tag");
    assert_eq!(code(check(vec![])), "bad_batch");
}

#[test]
fn a_tag_cannot_move_to_another_day_bucket_kind_or_manifest() {
    let victim = own_tag(1);
    assert_eq!(check(vec![victim]), Ok(()));
    for origin in [
        Origin::Ballot { day: 20_001, bucket: 3 },
        Origin::Ballot { day: 20_000, bucket: 4 },
        Origin::Noise { trustee: 0, serial: [0; 16] },
    ] {
        assert_eq!(code(check(vec![(origin, victim.1)])), "bad_tag");
    }
    let elsewhere = Batch { manifest_id: [8; 32], tags: vec![victim] };
    assert_eq!(code(elsewhere.check(&mut seeded(0))), "bad_tag");
}

#[test]
fn one_bad_tag_among_thousands_is_named() {
    let mut tags: Vec<_> = (0..2_500).map(own_tag).collect();
    assert_eq!(check(tags.clone()), Ok(()));
    tags[2_345].0 = Origin::Ballot { day: 0, bucket: 0 };
    assert_eq!(check(tags), Err(TrusteeError::Tag { position: 2_345 }));
}

#[test]
fn the_shares_for_a_batch_do_not_open_a_part_of_it() {
    let committee = Committee::new(EXACT);
    let [victim, other] = [1, 2].map(|seed| committee.encrypt(seed, &[[1, 0, 0, 0, 0, 0, 0, 0]]));
    let mut both = victim.clone();
    both.batch.tags.extend(other.batch.tags);
    assert_eq!(code(committee.open(&both, 2)), "corrupt_batch");
    both.sum.add(&other.sum);
    assert_eq!(committee.open(&both, 2).unwrap()[0][0], 2);
}

#[test]
fn all_trustees_but_one_open_nothing() {
    let committee = Committee::new(EXACT);
    let victim = committee.encrypt(1, &[]);
    let mut shares = committee.answer(&victim.batch).unwrap();
    let open = |sum: &Sum, shares: &[Vec<u8>]| {
        code(trustee::open(&committee.rules, &sum.to_bytes(), &slices(shares), 1))
    };
    assert_eq!(open(&victim.sum, &shares), "accepted");
    assert_eq!(open(&victim.sum, &shares[..2]), "bad_share");
    shares[2][1..].fill(0);
    assert_eq!(open(&victim.sum, &shares), "corrupt_batch");
}
