//! The channel, with an honest relay and with one that interferes.

use aes_gcm::aead::{Aead, Payload};
use aes_gcm::{Aes256Gcm, KeyInit};
use blindtab_ride::channel::{Accepted, Channel, MAX_MESSAGE_BYTES, Offered};

use crate::{refused, rng};

/// Each side is saved and loaded between its steps.
fn connect(seed: u64, contexts: [&[u8]; 2]) -> (Channel, Channel) {
    let rng = &mut rng(seed);
    let (offered, commitment) = Offered::new(rng);
    let (accepted, driver_key) = Accepted::new(&commitment, rng).unwrap();
    let offered = Offered::from_bytes(&offered.to_bytes()).unwrap();
    let (rider, rider_key) = offered.reveal(&driver_key, contexts[0]).unwrap();
    let accepted = Accepted::from_bytes(&accepted.to_bytes()).unwrap();
    let driver = accepted.confirm(&rider_key, contexts[1]).unwrap();
    (Channel::from_bytes(&rider.to_bytes()).unwrap(), driver)
}

#[test]
fn both_sides_get_one_code_and_read_each_other() {
    let (rider, driver) = connect(1, [b"ride"; 2]);
    assert_eq!(rider.proximity_code(), driver.proximity_code());
    assert_eq!(rider.transcript(), driver.transcript());
    for message in [&[][..], &[0x80, 0], &[7; 255], &[0; 256], &[1; MAX_MESSAGE_BYTES]] {
        for (from, to) in [(&rider, &driver), (&driver, &rider)] {
            assert_eq!(*to.open(3, &from.seal(3, message, &mut rng(2)).unwrap()).unwrap(), message);
        }
    }
    assert_eq!(refused(rider.seal(0, &[1; MAX_MESSAGE_BYTES + 1], &mut rng(2))), "bad_request");
}

#[test]
fn a_message_cannot_be_changed_reordered_or_reflected() {
    let (rider, driver) = connect(1, [b"ride"; 2]);
    let sealed = rider.seal(3, b"pickup", &mut rng(2)).unwrap();
    assert_eq!(refused(driver.open(4, &sealed)), "bad_channel");
    assert_eq!(refused(rider.open(3, &sealed)), "bad_channel");
    for at in 0..sealed.len() {
        let mut changed = sealed.clone();
        changed[at] ^= 1;
        assert!(driver.open(3, &changed).is_err() && driver.open(3, &sealed[..at]).is_err());
    }
}

#[test]
fn short_messages_have_one_length_and_a_reused_number_gets_a_new_nonce() {
    let (rider, _) = connect(1, [b"ride"; 2]);
    let rng = &mut rng(2);
    let [short, long] = [1, 255].map(|length| rider.seal(0, &vec![7; length], rng).unwrap());
    assert_eq!(short.len(), long.len());
    assert_ne!(short[9..200], rider.seal(0, &[7], rng).unwrap()[9..200]);
}

#[test]
fn a_message_must_end_in_its_padding() {
    let (rider, driver) = connect(1, [b"ride"; 2]);
    let cipher = Aes256Gcm::new_from_slice(&rider.to_bytes()[2..34]).unwrap();
    let open = |msg: &[u8]| {
        let sealed = cipher.encrypt(&[0; 12].into(), Payload { msg, aad: &[1] }).unwrap();
        driver.open(0, &[&[1][..], &[0; 8], &sealed].concat())
    };
    assert_eq!(*open(&[7, 0x80, 0]).unwrap(), [7]);
    assert_eq!([&[7, 7, 0][..], &[0; 3]].map(|msg| refused(open(msg))), ["bad_channel"; 2]);
}

#[test]
fn a_swapped_rider_key_is_refused() {
    let rng = &mut rng(1);
    let ((_, commitment), (intruder, _)) = (Offered::new(rng), Offered::new(rng));
    let (accepted, driver_key) = Accepted::new(&commitment, rng).unwrap();
    let (_, swapped) = intruder.reveal(&driver_key, b"ride").unwrap();
    assert_eq!(refused(accepted.confirm(&swapped, b"ride")), "bad_channel");
}

#[test]
fn a_swapped_driver_key_or_context_gives_two_codes() {
    let rng = &mut rng(1);
    let (offered, commitment) = Offered::new(rng);
    let (accepted, _) = Accepted::new(&commitment, rng).unwrap();
    let (_, swapped) = Accepted::new(&commitment, rng).unwrap();
    let (rider, rider_key) = offered.reveal(&swapped, b"ride").unwrap();
    let driver = accepted.confirm(&rider_key, b"ride").unwrap();
    for (rider, driver) in [(rider, driver), connect(2, [b"one", b"two"])] {
        assert_ne!(rider.proximity_code(), driver.proximity_code());
        assert_eq!(refused(driver.open(0, &rider.seal(0, b"hi", rng).unwrap())), "bad_channel");
    }
}

#[test]
fn a_key_of_small_order_and_state_from_another_step_are_refused() {
    let (offered, _) = Offered::new(&mut rng(1));
    assert_eq!(refused(Channel::from_bytes(&offered.to_bytes())), "bad_channel");
    assert_eq!(refused(offered.reveal(&[0; 32], b"ride")), "bad_channel");
}
