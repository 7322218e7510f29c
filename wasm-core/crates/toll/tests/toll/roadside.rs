//! Frames at gantries, and the conflicts between them.

use blindtab_group::hash::Hash;
use blindtab_group::signature::SigningKey;
use blindtab_toll::conflict::{self, Conflict};
use blindtab_toll::frame::{Frame, OVERHEAD, PACKED};
use blindtab_toll::gantry::{self, Hearing, Refusal};
use blindtab_toll::{Cell, Scheme, Suite};

use crate::support::{Car, NOON, Operator, north};

/// What a car with altered software can do: sign any slot and time with its first token's key.
fn forged(car: &Car, slot: u32, time: u32) -> Vec<u8> {
    let secret = Hash::new("blindtab/toll/v1/one-time-key").field([7; 32]).field(car.key.id());
    let secret = secret.field("A").field(car.first.to_le_bytes()).digest();
    let mut bytes = car.frame(0, NOON, north(0.0)).to_bytes();
    let at = bytes.len() - 78;
    bytes[at..at + 8].copy_from_slice(&[slot, time].map(u32::to_le_bytes).concat());
    let id = *Frame::from_bytes(car.key, &bytes).unwrap().id();
    let statement = [&id[..], &bytes[97..at + 14]].concat();
    let signature = SigningKey::from_bytes(&secret).unwrap().sign("toll-frame", &statement);
    bytes[at + 14..].copy_from_slice(&signature);
    bytes
}

#[test]
fn a_frame_pays_only_at_its_time_place_and_price_class() {
    let operator = Operator::new(Scheme::Basic, Suite::Voprf);
    let car = operator.car("A", 1);
    let frame = car.frame(0, NOON, north(0.0)).to_bytes();
    let hear = |time, metres| operator.hear(&frame, time, north(metres)).err();
    assert_eq!([hear(NOON - 2, -240.0), hear(NOON + 2, 240.0)], [None; 2]);
    assert_eq!([hear(NOON - 3, 0.0), hear(NOON + 3, 0.0)], [Some(Refusal::WrongTime); 2]);
    assert_eq!(hear(NOON, 900.0), Some(Refusal::WrongPlace));

    let truck = Hearing { frame: &frame, time: NOON, cell: north(0.0), price_class: "truck" };
    assert_eq!(gantry::screen(&operator.key, &[truck]).unwrap(), [Err(Refusal::WrongClass)]);
    let other = Operator::seeded(Scheme::Basic, Suite::Voprf, 9);
    assert_eq!(other.hear(&frame, NOON, north(0.0)), Err(Refusal::WrongKey));

    let at =
        |time| operator.hear(&car.frame(0, time, north(0.0)).to_bytes(), time, north(0.0)).err();
    assert_eq!([at(NOON - 3600), at(NOON + 3599)], [None; 2]);
    assert_eq!([at(NOON - 3601), at(NOON + 3600)], [Some(Refusal::Expired); 2]);
}

#[test]
fn no_byte_of_a_frame_can_be_changed_or_dropped() {
    for suite in [Suite::Voprf, Suite::Bls, Suite::Rsa2048] {
        let operator = Operator::new(Scheme::Basic, suite);
        let good = operator.car("A", 1).frame(0, NOON + 10, north(0.0)).to_bytes();
        assert_eq!(good.len(), OVERHEAD + suite.proof_length());
        let mut frames: Vec<_> = (0..good.len()).map(|length| good[..length].to_vec()).collect();
        for at in 0..good.len() {
            frames.push(good.clone());
            frames.last_mut().unwrap()[at] ^= 1;
        }
        frames.push(good);
        let hearings: Vec<_> = (frames.iter())
            .map(|frame| Hearing { frame, time: NOON + 10, cell: north(0.0), price_class: "car" })
            .collect();
        let mut verdicts = gantry::check(&operator.verifier(), &hearings).unwrap();
        assert!(verdicts.pop().unwrap().is_ok());
        assert!(verdicts.iter().all(Result::is_err));
        let screened = gantry::screen(&operator.key, &hearings).unwrap();
        assert_eq!(screened.iter().flatten().count(), 1);
    }
}

#[test]
fn a_token_that_was_never_issued_is_refused() {
    for suite in Suite::ALL {
        let operator = Operator::new(Scheme::Basic, suite);
        let mut car = operator.car("A", 1);
        car.first += 1;
        let frame = car.frame(0, NOON, north(0.0)).to_bytes();
        assert_eq!(operator.hear(&frame, NOON, north(0.0)), Err(Refusal::BadProof));
    }
}

#[test]
fn a_token_cannot_be_stretched_past_its_slot() {
    for scheme in [Scheme::Basic, Scheme::Timed] {
        let operator = Operator::new(scheme, Suite::Voprf);
        let (car, later) = (operator.car("A", 1), NOON + 300);
        let hear = |slot, time| operator.hear(&forged(&car, slot, time), time, north(0.0)).err();
        assert_eq!(hear(car.first, NOON + 1), None);
        assert_eq!(hear(car.first, later), Some(Refusal::WrongSlot));
        let expected = (scheme == Scheme::Timed).then_some(Refusal::BadProof);
        assert_eq!(hear(scheme.slot(later), later), expected);
    }
}

#[test]
fn a_wallet_will_not_spend_a_timed_token_in_another_slot() {
    let operator = Operator::new(Scheme::Timed, Suite::Voprf);
    let Car { key, holder, first, proofs } = operator.car("A", 1);
    assert!(Frame::new(key, &holder, first, &proofs[0], NOON + 299, north(0.0)).is_ok());
    assert!(Frame::new(key, &holder, first, &proofs[0], NOON + 300, north(0.0)).is_err());
}

#[test]
fn reuse_and_sharing_leave_evidence() {
    let operator = Operator::new(Scheme::Basic, Suite::Voprf);
    let car = operator.car("A", 2);
    let first = car.frame(0, NOON, north(0.0));
    let judge = |other: Frame| conflict::check_evidence(&first, &other).unwrap();
    assert_eq!(judge(car.frame(0, NOON + 60, north(0.0))), Some(Conflict::TwoSlots));
    assert_eq!(judge(car.frame(0, NOON + 9, north(2000.0))), Some(Conflict::TooFar));
    assert_eq!(judge(car.frame(1, NOON + 60, north(9000.0))), None);
    assert_eq!(judge(first.clone()), None);
}

#[test]
fn the_limit_is_a_kilometre_and_200_km_an_hour() {
    let operator = Operator::new(Scheme::Basic, Suite::Voprf);
    let car = operator.car("A", 1);
    let first = car.frame(0, NOON, Cell([0; 3]));
    let judge =
        |seconds, cell| conflict::between(&first, &car.frame(0, NOON + seconds, Cell(cell)));
    assert_eq!([judge(0, [4, 0, 0]), judge(9, [0, 0, -6])], [None; 2]);
    for (seconds, cell) in [(0, [4, 1, 0]), (8, [0, 0, -6]), (59, [i16::MIN, i16::MAX, 0])] {
        assert_eq!(judge(seconds, cell), Some(Conflict::TooFar));
    }
}

#[test]
fn an_honest_car_at_top_speed_is_clean_anywhere_on_earth() {
    let operator = Operator::new(Scheme::Timed, Suite::Voprf);
    let car = operator.car("A", 1);
    for (lat, lon) in [(40.7, -74.0), (-33.9, 151.2), (89.8, 0.0), (0.0, 179.99)] {
        let at = |second: u32| {
            let degrees = f64::from(second) * 200.0 / 3.6 / 111_195.0;
            let south = lat - 0.8 * degrees;
            let east = lon + 0.6 * degrees / f64::to_radians(south).cos();
            let cell = Cell::at(south, (east + 180.0).rem_euclid(360.0) - 180.0);
            car.frame(0, NOON + second, cell.unwrap())
        };
        assert!((1..300).step_by(7).all(|second| conflict::between(&at(0), &at(second)).is_none()));
    }
    assert!(Cell::at(f64::NAN, 0.0).is_err() && Cell::at(0.0, 181.0).is_err());
}

#[test]
fn an_overheard_frame_cannot_be_turned_into_evidence() {
    let operator = Operator::new(Scheme::Basic, Suite::Voprf);
    let car = operator.car("A", 1);
    let heard = car.frame(0, NOON, north(0.0));
    let mut moved = car.frame(0, NOON + 60, north(5000.0)).to_bytes();
    let at = moved.len() - 64;
    moved[at..].copy_from_slice(&heard.to_bytes()[at..]);
    assert_eq!(operator.hear(&moved, NOON + 60, north(5000.0)), Err(Refusal::BadSignature));
    let moved = Frame::from_bytes(&operator.key, &moved).unwrap();
    assert!(conflict::check_evidence(&heard, &moved).is_err());
    assert!(conflict::check_evidence(&moved, &heard).is_err());
}

#[test]
fn a_stored_frame_is_rebuilt_only_by_its_own_token() {
    for scheme in [Scheme::Basic, Scheme::Timed] {
        let operator = Operator::new(scheme, Suite::Voprf);
        let (car, key) = (operator.car("A", 2), &operator.key);
        let (first, again) = (car.frame(0, NOON, north(0.0)), car.frame(0, NOON + 9, north(300.0)));
        let mut packed = first.pack();
        assert_eq!(packed.len(), PACKED);
        assert_eq!(again.unpack_earlier(key, &packed), Ok(Some(first)));
        assert_eq!(car.frame(1, NOON + 300, north(0.0)).unpack_earlier(key, &packed), Ok(None));
        packed[36] ^= 1;
        assert_eq!(again.unpack_earlier(key, &packed), Ok(None));
    }
}
