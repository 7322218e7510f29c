use std::sync::LazyLock;

use blindtab_ballot::{BallotError, Layout, Origin};
use blindtab_group::{Coded, codec};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::network::{Network, views};
use crate::reference::{Plan, generator};

const ADS: usize = 40;
static LEAN: LazyLock<Network> = LazyLock::new(|| Network::new(ADS as u32, Layout::Lean));
static FULL: LazyLock<Network> = LazyLock::new(|| Network::new(ADS as u32, Layout::Full));

/// Three views on each of the first 32 ads. Row 3 means that in every layout.
fn entries() -> [(i64, i64); 32] {
    std::array::from_fn(|j| (j as i64, 3))
}

fn spoilt(network: &Network, spoil: impl FnOnce(&mut Plan)) -> Vec<u8> {
    let mut plan = Plan::honest(network, entries());
    spoil(&mut plan);
    plan.prove(network)
}

#[track_caller]
fn assert_refused(network: &Network, ballot: &[u8]) {
    assert_eq!(network.verify(ballot), Err(BallotError::Proof));
}

/// Rewrites the 32 bytes that lie `from_end` fields before the end.
fn with_field(ballot: &[u8], from_end: usize, change: impl Fn(&[u8; 32]) -> [u8; 32]) -> Vec<u8> {
    let mut changed = ballot.to_vec();
    let field = changed.as_rchunks_mut().1.iter_mut().nth_back(from_end).unwrap();
    *field = change(field);
    changed
}

fn shifted(ballot: &[u8], from_end: usize, shift: Scalar) -> Vec<u8> {
    with_field(ballot, from_end, |bytes| (codec::scalar("z", bytes).unwrap() + shift).to_bytes())
}

#[test]
fn the_reference_provers_honest_ballots_are_accepted() {
    for network in [&*LEAN, &FULL, &Network::new(ADS as u32, Layout::Wide)] {
        let verified = network.verify_all(&[spoilt(network, |_| ())]);
        assert!(verified.verdicts[0].is_ok());
        network.assert_holds(&verified, &(0..32).map(|slot| views(slot, 3)).collect::<Vec<_>>());
    }
}

#[test]
fn an_index_past_the_last_ad_or_a_padding_row_is_accepted_and_counts_nothing() {
    let entries = std::array::from_fn(|j| (32 + j as i64, if j < 7 { 255 - j as i64 } else { 3 }));
    let verified = FULL.verify_all(&[Plan::honest(&FULL, entries).prove(&FULL)]);
    assert!(verified.verdicts[0].is_ok());
    FULL.assert_holds(&verified, &[views(39, 3)]);
}

#[test]
fn anything_extra_in_a_ciphertext_is_refused() {
    let other_r = codec::point("key", &LEAN.keys.as_chunks().0[5]).unwrap();
    for extra in [(5, G), (5, -G), (39, G), (5, generator("H", 0)), (5, other_r)] {
        assert_refused(&LEAN, &spoilt(&LEAN, |plan| plan.extras = vec![extra]));
    }
}

#[test]
fn a_count_moved_between_ads_or_planes_is_refused() {
    for to in [6, ADS + 5, 2 * ADS + 5] {
        assert_refused(&FULL, &spoilt(&FULL, |plan| plan.extras = vec![(5, -G), (to, G)]));
    }
}

#[test]
fn repeated_or_unsorted_ads_are_refused() {
    for (j, index) in [(1, 0), (31, 30), (10, 35)] {
        let mut entries = entries();
        entries[j].0 = index;
        assert_refused(&LEAN, &Plan::honest(&LEAN, entries).prove(&LEAN));
    }
}

#[test]
fn a_repeat_behind_a_gap_digit_of_minus_one_is_refused() {
    let mut entries = entries();
    entries[1].0 = 0;
    let mut plan = Plan::honest(&LEAN, entries);
    plan.gaps[0].fill(Scalar::ZERO);
    plan.gaps[0][0] = -Scalar::ONE;
    assert_refused(&LEAN, &plan.prove(&LEAN));
}

#[test]
fn a_thousand_views_behind_a_row_digit_that_is_no_bit_are_refused() {
    assert_refused(&LEAN, &spoilt(&LEAN, |plan| plan.rows[0][0] = Scalar::from(998u16)));
}

#[test]
fn a_key_from_another_r_than_the_ciphertexts_is_refused() {
    assert_refused(&LEAN, &spoilt(&LEAN, |plan| plan.tag_r += Scalar::ONE));
}

#[test]
fn a_ballot_that_encrypts_nothing_is_refused() {
    let in_clear = spoilt(&LEAN, |plan| (plan.r, plan.tag_r) = (Scalar::ZERO, Scalar::ZERO));
    assert_refused(&LEAN, &in_clear);
}

#[test]
fn a_tag_that_trustees_would_refuse_is_refused() {
    let origin = Origin::Ballot { day: 1, bucket: 3 };
    assert_refused(&LEAN, &spoilt(&LEAN, |plan| plan.tag_origin = origin));
}

#[test]
fn opposite_errors_in_two_equations_do_not_cancel() {
    assert_refused(&LEAN, &spoilt(&LEAN, |plan| plan.slip = Scalar::ONE));
}

#[test]
fn opposite_errors_in_two_ballots_do_not_cancel() {
    let ballot = LEAN.seal(1, &[]).unwrap();
    // z, then z_U. The two ballots share their challenges, so equal weights would cancel these.
    for from_end in [0, 1] {
        let pair = [Scalar::ONE, -Scalar::ONE].map(|shift| shifted(&ballot, from_end, shift));
        assert_eq!(LEAN.verify_all(&pair).verdicts, vec![Err(BallotError::Proof); 2]);
    }
}

#[test]
fn bad_ballots_among_many_are_named_and_left_out_of_the_sum() {
    let good = [0, 1, 2].map(|slot| LEAN.seal(slot.into(), &[views(slot, 1)]).unwrap());
    let forged = spoilt(&LEAN, |plan| plan.extras = vec![(0, G)]);
    for bad in [vec![17], vec![0, 31, 32, 63, 64, 69], (0..70).collect()] {
        let ballot = |i: usize| match i {
            _ if !bad.contains(&i) => good[i % 3].clone(),
            31 => good[0][1..].to_vec(),
            _ => forged.clone(),
        };
        let verified = LEAN.verify_all(&(0..70).map(ballot).collect::<Vec<_>>());
        let (refused, accepted): (Vec<_>, Vec<_>) =
            (0..70).partition(|&i| verified.verdicts[i].is_err());
        assert_eq!(refused, bad);
        let entries: Vec<_> = accepted.iter().map(|i| views(*i as u32 % 3, 1)).collect();
        LEAN.assert_holds(&verified, &entries);
    }
}

#[test]
fn no_field_can_be_altered_or_given_a_second_encoding() {
    let network = Network::new(3, Layout::Lean);
    let ballot = network.seal(1, &[views(1, 1)]).unwrap();
    let code = |ballot: &[u8]| network.verify(ballot).unwrap_err().code();
    let fields = (ballot.len() - 73) / 32;
    let scalars = fields - (3 + 3 + 2 + 2 * 9);
    for from_end in (0..fields).filter(|&i| i < 3 || i % 40 == 0 || i >= scalars - 1) {
        let altered = if from_end < scalars || from_end == fields - 3 {
            shifted(&ballot, from_end, Scalar::ONE)
        } else {
            let plus_g = |point: RistrettoPoint| (point + G).compress().0;
            with_field(&ballot, from_end, |bytes| plus_g(codec::point("point", bytes).unwrap()))
        };
        assert_eq!(code(&altered), "bad_proof", "field {from_end} from the end");
        let top_bit = |bytes: &[u8; 32]| std::array::from_fn(|i| bytes[i] | u8::from(i == 31) << 7);
        assert_eq!(code(&with_field(&ballot, from_end, top_bit)), "bad_encoding");
    }
    let header = [
        (0, "unknown_version"),
        (1, "wrong_manifest"),
        (33, "bad_proof"),
        (37, "bad_proof"),
        (72, "bad_proof"),
    ];
    for (place, expected) in header {
        let mut altered = ballot.clone();
        altered[place] ^= 2;
        assert_eq!(code(&altered), expected, "byte {place}");
    }
    for wrong in [&[], &ballot[..73], &ballot[1..], &[&ballot[..], &[0]].concat()] {
        assert_eq!(code(wrong), "bad_length");
    }
}
