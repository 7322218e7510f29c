//! Drivers who send junk, and what it costs the others.

use blindtab_ride::map;
use blindtab_ride::matching::{self, Mode, PLAIN_MODULUS, SLOTS, parameters};
use curve25519_dalek::{RistrettoPoint, Scalar};
use fhe::bfv::{Ciphertext, Encoding, Plaintext};
use fhe_math::rq::traits::TryConvertFrom;
use fhe_math::rq::{Poly, Representation};
use fhe_math::zq::Modulus;
use fhe_traits::FheEncoder;
use rand_core::Rng;

use crate::world::{Round, by_seat, fleet};
use crate::{refused, rng};

fn moduli() -> Vec<Modulus> {
    parameters().moduli().iter().map(|&q| Modulus::new(q).unwrap()).collect()
}

/// Changes each value of a reply, given its polynomial, its place in that, and its modulus. This
/// uses the packing of `fhe-math`, so it also checks ours.
fn rewrite(reply: &mut Vec<u8>, mut change: impl FnMut(usize, usize, u64, &Modulus) -> u64) {
    let mut rest = &reply.split_off(1)[..];
    for poly in 0..2 {
        for (row, q) in moduli().iter().enumerate() {
            let packed = rest.split_off(..q.serialization_length(SLOTS)).unwrap();
            let values: Vec<_> = (q.deserialize_vec(packed).into_iter().zip(row * SLOTS..))
                .map(|(value, at)| change(poly, at, value, q))
                .collect();
            reply.extend(q.serialize_vec(&values));
        }
    }
}

/// The values of `operation(c, plaintext)[0]`, where every value of c is `start`.
pub fn values_after(
    start: u64,
    slots: &[u64],
    operation: fn(Ciphertext, &Plaintext) -> Ciphertext,
) -> Vec<u64> {
    let context = parameters().context_at_level(0).unwrap();
    let poly = Poly::try_convert_from(vec![start; 2 * SLOTS], context, false, Representation::Ntt);
    let plain = Plaintext::try_encode(slots, Encoding::simd(), parameters()).unwrap();
    let ciphertext = Ciphertext::new(vec![poly.unwrap(); 2], parameters()).unwrap();
    operation(ciphertext, &plain)[0].coefficients().iter().copied().collect()
}

fn add_plaintext(reply: &mut Vec<u8>, slots: &[u64]) {
    let scaled = values_after(0, slots, |c, plain| c + plain);
    rewrite(reply, |poly, at, value, q| if poly == 0 { q.add(value, scaled[at]) } else { value });
}

fn junk_slots() -> Vec<u64> {
    let rng = &mut rng(3);
    (0..SLOTS).map(|_| rng.next_u64() % PLAIN_MODULUS).collect()
}

/// The batch is found spoiled, and halving it recovers every other driver's distance.
fn assert_excluded(round: &Round, cheat: u32) {
    let first = round.pick(&round.seats());
    assert!(first.candidates.is_empty() && first.retry.len() == 2);
    let (found, answers) = round.bisect();
    let mut honest = round.expected();
    honest.remove(&cheat);
    assert_eq!(by_seat(&found), honest);
    assert!(answers <= 1 + 2 * round.drivers.len().next_power_of_two().ilog2());
}

#[test]
fn a_junk_plaintext_spoils_s2_until_it_is_halved_out() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::S2, 40, &fleet(&city, 11));
    let cheat = round.seats()[4];
    add_plaintext(round.reply_of(cheat), &junk_slots());
    assert_excluded(&round, cheat);
}

#[test]
fn a_junk_plaintext_spoils_only_its_own_slots_in_s3() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::S3, 40, &fleet(&city, 11));
    let cheat = round.seats()[4];
    add_plaintext(round.reply_of(cheat), &junk_slots());
    let pick = round.pick(&round.seats());
    let (found, expected) = (by_seat(&pick.candidates), round.expected());
    let wrong: Vec<_> = expected.keys().filter(|seat| found[seat] != expected[seat]).collect();
    assert_eq!(wrong, [&cheat]);
    assert!(pick.retry.is_empty());
}

#[test]
fn a_random_ciphertext_stops_no_mode() {
    let city = map::generate(1);
    for mode in [Mode::S1, Mode::S2, Mode::S3] {
        let mut round = Round::new(&city, mode, 40, &fleet(&city, 7));
        let (cheat, rng) = (round.seats()[6], &mut rng(4));
        rewrite(round.reply_of(cheat), |_, _, _, q| q.reduce(rng.next_u64()));
        if mode != Mode::S1 {
            assert_excluded(&round, cheat);
        }
        assert_eq!(round.bisect().0.len(), 6);
    }
}

#[test]
fn a_ciphertext_divided_by_its_mask_escapes_the_mask_but_not_the_empty_groups() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::S3, 40, &fleet(&city, 8));
    let cheat = round.seats()[2];
    let own = |slot: usize| slot / 2 == cheat as usize;
    let mask: Vec<_> = (0..SLOTS).map(|slot| own(slot).into()).collect();
    let mask = values_after(1, &mask, |c, plain| c * plain);
    let divide = |reply: &mut Vec<u8>| {
        rewrite(reply, |_, at, value, q| q.mul(value, q.pow(mask[at], **q - 2)));
    };

    // Division alone cancels the mask exactly: the result still decrypts, and is right.
    let honest = round.reply_of(cheat).clone();
    divide(round.reply_of(cheat));
    assert_eq!(by_seat(&round.pick(&round.seats()).candidates), round.expected());

    // So she can move every rival 10 km east.
    *round.reply_of(cheat) = honest;
    let push: Vec<_> =
        (0..SLOTS).map(|slot| 400 * u64::from(slot % 2 == 0 && !own(slot))).collect();
    add_plaintext(round.reply_of(cheat), &push);
    divide(round.reply_of(cheat));
    assert_excluded(&round, cheat);
}

#[test]
fn junk_in_table_mode_harms_only_itself() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::Table, 40, &fleet(&city, 6));
    let (seats, mut honest) = (round.seats(), round.expected());
    round.reply_of(seats[0])[1..].fill(0xff);
    round.reply_of(seats[3])[33..]
        .copy_from_slice(RistrettoPoint::random(&mut rng(1)).compress().as_bytes());
    honest.retain(|seat, _| ![seats[0], seats[3]].contains(seat));
    assert_eq!(by_seat(&round.pick(&seats).candidates), honest);
}

#[test]
fn a_forged_zero_wins_the_pick_and_fails_every_opening() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::Table, 40, &[41, 300]);
    let cheat = round.seats()[0];
    let key = blindtab_group::codec::point("X", round.request[38..70].try_into().unwrap()).unwrap();
    let rho = Scalar::random(&mut rng(1));
    let zero = [RistrettoPoint::mul_base(&rho), rho * key].map(|point| point.compress().to_bytes());
    round.reply_of(cheat)[1..].copy_from_slice(zero.as_flattened());

    let best = &round.pick(&round.seats()).candidates[0];
    assert_eq!((best.seat, best.metres), (cheat, 0.0));
    for cell in 0..=city.cell_count() as u32 {
        let opening = [&[1][..], &cell.to_le_bytes(), rho.as_bytes()].concat();
        assert_eq!(refused(round.rider.check_opening(&best.claim, &opening)), "bad_opening");
    }
}

#[test]
fn a_distance_shaved_off_a_true_entry_fails_its_opening() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::Table, 40, &[300]);
    let seat = round.seats()[0];
    let second = &mut round.reply_of(seat)[33..];
    let point = blindtab_group::codec::point("B", (&*second).try_into().unwrap()).unwrap();
    second.copy_from_slice(
        (point - RistrettoPoint::mul_base(&Scalar::from(8_u8))).compress().as_bytes(),
    );

    let best = &round.pick(&[seat]).candidates[0];
    assert_eq!(best.metres, round.expected()[&seat] - 200.0);
    let opening = &round.drivers[&seat].1.opening;
    assert_eq!(refused(round.rider.check_opening(&best.claim, opening)), "bad_opening");
}

#[test]
fn an_opening_holds_for_its_own_reply_alone() {
    let city = map::generate(1);
    for mode in Mode::ALL {
        let round = Round::new(&city, mode, 40, &[41, 300]);
        let found = round.pick(&round.seats()).candidates;
        let mut opening = round.drivers[&found[1].seat].1.opening.clone();
        assert_eq!(refused(round.rider.check_opening(&found[0].claim, &opening)), "bad_opening");
        opening[1..5].fill(0xff);
        assert_eq!(refused(round.rider.check_opening(&found[1].claim, &opening)), "bad_opening");
    }
}

#[test]
fn a_driver_whose_entry_is_malformed_replies_all_the_same() {
    let city = map::generate(1);
    let mut round = Round::new(&city, Mode::Table, 40, &[0]);
    let seat = round.seats()[0];
    round.request[70..134].fill(0xff);
    let reply = matching::reply(&city, &round.request, seat, 0, &mut rng(1)).unwrap().bytes;
    assert!(reply[1..].as_chunks().0.iter().all(|at| blindtab_group::codec::point("", at).is_ok()));
    *round.reply_of(seat) = reply;
    assert_eq!(round.pick(&[seat]).candidates, []);
}
