use super::*;

const NOW: u64 = 1500;

fn receiver() -> Receiver {
    Receiver::new(verifier(&road(1)), Window { epoch: 1000..2000, tolerance: 100 })
}

/// A car on the road, and a receiver that has its attestation.
fn admitted() -> (Car, Session, Receiver, Vec<u8>) {
    let (mut car, mut receiver) = (Car::new(1), receiver());
    let (attestation, session) = car.start(&road(1), &[]).unwrap();
    receiver.admit(&attestation).unwrap();
    (car, session, receiver, attestation)
}

#[test]
fn a_car_is_heard_once_attested_and_until_revoked() {
    let (mut car, mut other, mut receiver) = (Car::new(1), Car::new(2), receiver());
    let (attestation, mut session) = car.start(&road(1), &[]).unwrap();
    let frame = session.sign(&mut car.tpm, NOW, b"braking").unwrap();
    assert_eq!(frame.len(), 7 + FRAME_OVERHEAD);
    assert_eq!(frame_header(&frame), Ok((attestation_id(&attestation), NOW)));
    assert_eq!(code(receiver.check(&frame, NOW)), "unverified_frame");

    let (other_attestation, mut other_session) = other.start(&road(1), &[]).unwrap();
    assert_eq!(receiver.admit(&other_attestation), Ok(0));
    assert_eq!(receiver.admit(&attestation), Ok(1));
    assert_eq!(
        receiver.check(&frame, NOW),
        Ok(Heard { vehicle: 1, time: NOW, payload: b"braking" })
    );

    receiver.update(&list(1, &[car.leak()])).unwrap();
    let frame = session.sign(&mut car.tpm, NOW, &[]).unwrap();
    assert_eq!(code(receiver.check(&frame, NOW)), "vehicle_revoked");
    assert_eq!(code(receiver.admit(&car.attest(&road(1)))), "vehicle_revoked");
    assert!(receiver.check(&other_session.sign(&mut other.tpm, NOW, &[]).unwrap(), NOW).is_ok());
    assert_eq!(receiver.vehicles(), 1);
}

#[test]
fn one_device_posing_as_many_is_counted_once() {
    let (mut car, _, mut receiver, _) = admitted();
    let mut attestations = linking::disguises(&mut car);
    attestations.extend((0..12).map(|_| car.attest(&road(1))));
    assert!(attestations.iter().all(|bytes| receiver.admit(bytes) == Ok(0)));
    assert_eq!(code(receiver.admit(&car.attest(&road(1)))), "too_large");
    assert_eq!(receiver.vehicles(), 1);
}

#[test]
fn a_full_receiver_takes_no_new_vehicle_and_still_takes_a_known_one() {
    let (mut receiver, key) = (receiver(), FrameSigner::generate(&mut coins(1)).1);
    let mut enter = |attestation: u16, vehicle: u64| {
        let id = std::array::from_fn(|at| attestation.to_le_bytes()[at % 2]);
        let frame_key = crate::signature::FrameKey::decode(&key).unwrap();
        receiver.enter(id, Attested { pseudonym: Pseudonym(constant(vehicle << 40)), frame_key })
    };
    assert!((0..4096).all(|n| enter(n, n.into()) == Ok(n.into())));
    assert_eq!(code(enter(4096, 4096)), "too_large");
    assert_eq!(enter(4097, 7), Ok(7));
}

#[test]
fn frames_count_once_in_any_order() {
    let (mut car, mut session, mut receiver, attestation) = admitted();
    let frames: Vec<_> = (0..70).map(|_| session.sign(&mut car.tpm, NOW, &[]).unwrap()).collect();
    for index in [2, 0, 69, 6, 68] {
        assert!(receiver.check(&frames[index], NOW).is_ok());
        assert_eq!(code(receiver.check(&frames[index], NOW)), "replayed_frame");
    }
    receiver.admit(&attestation).unwrap();
    for index in [0, 5, 6, 69] {
        assert_eq!(code(receiver.check(&frames[index], NOW)), "replayed_frame");
    }
}

#[test]
fn a_frame_must_be_fresh_and_in_its_epoch() {
    let (mut car, mut session, mut receiver, _) = admitted();
    let mut check =
        |time, now| receiver.check(&session.sign(&mut car.tpm, time, &[]).unwrap(), now).map(drop);
    for (time, now) in [(1400, NOW), (1600, NOW), (1000, 999), (1999, 2050)] {
        assert_eq!(check(time, now), Ok(()));
    }
    for (time, now) in [(1399, NOW), (1601, NOW), (999, 1000), (2000, 2000), (u64::MAX, 0)] {
        assert_eq!(check(time, now), Err(AttestError::Expired));
    }
}

#[test]
fn an_altered_frame_is_refused_and_costs_the_true_one_nothing() {
    let (mut car, mut session, mut receiver, _) = admitted();
    let frame = session.sign(&mut car.tpm, NOW, b"braking").unwrap();
    for at in 0..frame.len() {
        assert!(receiver.check(&flipped(&frame, at), NOW).is_err(), "byte {at}");
        assert!(receiver.check(&frame[..at], NOW).is_err(), "{at} bytes");
    }
    assert_eq!(code(receiver.check(&[&frame[..], &[0]].concat(), NOW)), "bad_signature");
    assert!(receiver.check(&frame, NOW).is_ok());

    let longest = session.sign(&mut car.tpm, NOW, &[0; MAX_PAYLOAD_BYTES]).unwrap();
    assert!(receiver.check(&longest, NOW).is_ok());
    assert_eq!(code(receiver.check(&[&longest[..], &[0]].concat(), NOW)), "too_large");
    assert_eq!(code(session.sign(&mut car.tpm, NOW, &[0; MAX_PAYLOAD_BYTES + 1])), "too_large");
}

#[test]
fn the_counter_restarts_and_a_key_in_use_outlasts_idle_ones() {
    let (mut car, mut session, ..) = admitted();
    let (_, mut idle) = car.start(&road(1), &[]).unwrap();
    for _ in 0..15 {
        session.sign(&mut car.tpm, NOW, &[]).unwrap();
        let (_, mut next) = car.start(&road(2), &[]).unwrap();
        assert_eq!(next.sign(&mut car.tpm, NOW, &[]).unwrap()[41..45], [0; 4]);
    }
    assert_eq!(session.sign(&mut car.tpm, NOW, &[]).unwrap()[41..45], 15u32.to_le_bytes());
    assert_eq!(code(idle.sign(&mut car.tpm, NOW, &[])), "bad_tpm_command");
}
