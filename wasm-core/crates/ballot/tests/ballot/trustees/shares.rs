use blindtab_ballot::Settings;
use blindtab_ballot::trustee::{Batch, check_decryption_share};
use blindtab_group::sha256;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::{RistrettoPoint, Scalar};

use super::cheat::{self, encode, multiples, secrets};
use super::committee::{Committee, EXACT, MANIFEST, ORIGIN, code};
use crate::network::seeded;

/// Trustee 0, about to answer a batch as it pleases.
struct Cheat {
    committee: Committee,
    batch: Batch,
    key: RistrettoPoint,
    secrets: Vec<Scalar>,
    honest: Vec<RistrettoPoint>,
}

impl Cheat {
    fn new() -> Self {
        let committee = Committee::new(EXACT);
        let batch = committee.encrypt(1, &[]).batch;
        let key = batch.tags[0].1.verify(&MANIFEST, &ORIGIN).unwrap();
        let secrets = secrets(&committee.rules, 0);
        Self { honest: multiples(&secrets, key), committee, batch, key, secrets }
    }

    fn transcript(&self) -> Transcript {
        let keys = sha256(&encode(&multiples(&self.secrets, G)));
        let mut transcript = Transcript::new("blindtab/decryption-share/v1");
        transcript.append("manifest", &MANIFEST).append("keys", &keys).append_point("K", &self.key);
        transcript
    }

    fn verdict(&self, points: &[RistrettoPoint], secrets: &[Scalar]) -> &'static str {
        let share = cheat::prove(self.transcript(), points, secrets, &[G, self.key]);
        let Committee { rules, key_shares, .. } = &self.committee;
        code(check_decryption_share(rules, &key_shares[0], &self.batch, &share))
    }
}

#[test]
fn the_second_prover_is_accepted_when_it_is_honest() {
    let cheat = Cheat::new();
    assert_eq!(cheat.verdict(&cheat.honest, &cheat.secrets), "accepted");
}

#[test]
fn a_share_that_shifts_any_one_count_is_refused() {
    let cheat = Cheat::new();
    for index in 0..cheat.honest.len() {
        let mut points = cheat.honest.clone();
        points[index] += G;
        assert_eq!(cheat.verdict(&points, &cheat.secrets), "bad_share");
    }
}

#[test]
fn a_share_that_moves_a_view_between_ads_is_refused() {
    let cheat = Cheat::new();
    let mut points = cheat.honest.clone();
    points[1] += G;
    points[2] -= G;
    assert_eq!(cheat.verdict(&points, &cheat.secrets), "bad_share");
}

#[test]
fn errors_that_cancel_under_the_honest_weights_are_refused() {
    let cheat = Cheat::new();
    let weights = cheat::weights(&mut cheat.transcript(), &cheat.honest);
    let mut points = cheat.honest.clone();
    points[1] += weights[2] * G;
    points[2] -= weights[1] * G;
    assert_eq!(cheat.verdict(&points, &cheat.secrets), "bad_share");
}

#[test]
fn a_consistent_share_under_other_keys_is_refused() {
    let cheat = Cheat::new();
    let other = secrets(&cheat.committee.rules, 1);
    assert_eq!(cheat.verdict(&multiples(&other, cheat.key), &other), "bad_share");
}

#[test]
fn a_share_answers_one_batch_of_one_manifest() {
    let Cheat { committee, batch, .. } = Cheat::new();
    let share = committee.answer(&batch).unwrap().remove(0);
    let verdict = |batch: &Batch, share: &[u8]| {
        code(check_decryption_share(&committee.rules, &committee.key_shares[0], batch, share))
    };
    assert_eq!(verdict(&batch, &share), "accepted");
    assert_eq!(verdict(&committee.encrypt(2, &[]).batch, &share), "bad_share");
    assert_eq!(verdict(&Batch { manifest_id: [8; 32], ..batch.clone() }, &share), "bad_share");
    for position in (1..share.len()).step_by(32) {
        let mut altered = share.clone();
        altered[position] ^= 2;
        assert_eq!(verdict(&batch, &altered), "bad_share");
    }
}

#[test]
fn the_same_tags_get_the_same_bytes_in_any_order() {
    let Cheat { committee, mut batch, .. } = Cheat::new();
    batch.tags.extend(committee.encrypt(2, &[]).batch.tags);
    let first = committee.answer(&batch).unwrap();
    batch.tags.reverse();
    assert_eq!(committee.answer(&batch).unwrap(), first);
}

#[test]
fn a_trustee_does_not_answer_with_another_epochs_seed_or_beyond_the_largest_batch() {
    let committee = Committee::new(Settings { max_batch: 1, ..EXACT });
    let mut batch = committee.encrypt(1, &[]).batch;
    let checked = batch.check(&mut seeded(0)).unwrap();
    let Committee { rules, seeds, key_shares, .. } = &committee;
    assert_eq!(code(seeds[0].decryption_share(rules, &key_shares[1], &checked)), "bad_key_share");

    batch.tags.extend(committee.encrypt(2, &[]).batch.tags);
    assert_eq!(code(committee.answer(&batch)), "bad_batch");
}
