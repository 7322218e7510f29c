use blindtab_ballot::{BallotError, Origin, Tag};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

const MANIFEST: [u8; 32] = [7; 32];
const BALLOT: Origin = Origin::Ballot { day: 20_000, bucket: 1 };
const NOISE: Origin = Origin::Noise { trustee: 1, serial: [2; 16] };

fn rng() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(1)
}

fn tag(origin: Origin, r: u64) -> Tag {
    Tag::prove(&MANIFEST, &origin, &r.into(), &mut ChaCha20Rng::seed_from_u64(r))
}

fn with_part(tag: Tag, part: usize, bytes: [u8; 32]) -> Tag {
    let mut all = tag.as_bytes().to_vec();
    all[32 * part..][..32].copy_from_slice(&bytes);
    Tag::from_bytes(&all).unwrap()
}

fn assert_refused(manifest: [u8; 32], origin: Origin, tag: Tag) {
    assert_eq!(tag.verify(&manifest, &origin), Err(BallotError::Tag));
    assert_eq!(Tag::verify_all(&manifest, &[(origin, tag)], &mut rng()), Err(BallotError::Tag));
}

#[test]
fn honest_tags_verify_and_their_keys_add_up() {
    let tags = [(BALLOT, tag(BALLOT, 5)), (NOISE, tag(NOISE, 6))];
    assert_eq!(tags[0].1.verify(&MANIFEST, &BALLOT), Ok(G * Scalar::from(5u8)));
    assert_eq!(Tag::verify_all(&MANIFEST, &tags, &mut rng()), Ok(G * Scalar::from(11u8)));
}

#[test]
fn a_tag_holds_for_its_own_manifest_and_origin_alone() {
    assert_refused([8; 32], BALLOT, tag(BALLOT, 5));
    assert_refused(MANIFEST, Origin::Ballot { day: 20_001, bucket: 1 }, tag(BALLOT, 5));
    assert_refused(MANIFEST, Origin::Ballot { day: 20_000, bucket: 2 }, tag(BALLOT, 5));
    assert_refused(MANIFEST, NOISE, tag(BALLOT, 5));
    assert_refused(MANIFEST, Origin::Noise { trustee: 0, serial: [2; 16] }, tag(NOISE, 5));
    assert_refused(MANIFEST, Origin::Noise { trustee: 1, serial: [3; 16] }, tag(NOISE, 5));
}

#[test]
fn zero_related_and_malformed_keys_are_refused() {
    assert_refused(MANIFEST, BALLOT, tag(BALLOT, 0));
    let key = RistrettoPoint::mul_base(&Scalar::from(5u8));
    for bytes in [(key + G).compress().0, (-key).compress().0, [0xff; 32]] {
        assert_refused(MANIFEST, BALLOT, with_part(tag(BALLOT, 5), 0, bytes));
    }
}

#[test]
fn two_bad_responses_do_not_cancel_in_a_batch() {
    let tags = [(5, Scalar::ONE), (6, -Scalar::ONE)].map(|(r, shift)| {
        let honest = tag(BALLOT, r);
        let response = Scalar::from_bytes_mod_order(honest.as_bytes()[64..].try_into().unwrap());
        (BALLOT, with_part(honest, 2, (response + shift).to_bytes()))
    });
    assert_eq!(Tag::verify_all(&MANIFEST, &tags, &mut rng()), Err(BallotError::Tag));
}
