use super::*;
use crate::params::NEAR;
use crate::ring::{product, zq};
use crate::signature::{LongSigner, Purpose};

#[test]
fn a_listed_key_fails_under_every_basename_and_in_join() {
    let (mut car, mut other) = (Car::new(1), Car::new(2));
    let list = list(1, &[Car::new(3).leak(), car.leak()]);
    for basename in [road(1), road(2), Basename::one_off(&[1; 32])] {
        let verifier = Verifier::new(ISSUER.public(), &list, &basename).unwrap();
        let verify = |car: &mut Car| verifier.verify(&car.start(&basename, b"n").unwrap().0, b"n");
        assert_eq!(code(verify(&mut car)), "vehicle_revoked");
        assert!(verify(&mut other).is_ok());
    }
    let join = |car: &mut Car| {
        let request = host::request_join(&mut car.tpm, ISSUER.public(), &[0; 32]).unwrap();
        CheckedJoin::new(ISSUER.public(), &list, &request)
    };
    assert_eq!(code(join(&mut car)), "vehicle_revoked");
    assert!(join(&mut other).is_ok());
}

#[test]
fn no_disguise_escapes_either_kind_of_entry() {
    let mut car = Car::new(1);
    let disguises = linking::disguises(&mut car);
    for entry in [car.leak(), Revocation::Pseudonym(road(1), car.pseudonym(&road(1)))] {
        let verifier = Verifier::new(ISSUER.public(), &list(1, &[entry]), &road(1)).unwrap();
        assert!(
            disguises.iter().all(|bytes| code(verifier.verify(bytes, &[])) == "vehicle_revoked")
        );
    }
}

#[test]
fn a_pseudonym_that_matches_an_entry_only_in_part_passes() {
    let car = Car::new(1);
    let listed = Pseudonym(product(&road(1).base().spectrum(), &car.storage().key.spectrum()));
    let mut similar = listed.clone();
    similar.0.0[D - 1] = zq::add(similar.0.0[D - 1], 1 << 40);
    for entry in [car.leak(), Revocation::Pseudonym(road(1), listed.clone())] {
        let verifier = Verifier::new(ISSUER.public(), &list(1, &[entry]), &road(1)).unwrap();
        assert_eq!(code(verifier.check_listed(&listed)), "vehicle_revoked");
        assert!(verifier.check_listed(&similar).is_ok());
    }
}

#[test]
fn a_listed_pseudonym_stops_the_tpm_that_sees_it_for_good() {
    let (mut car, mut other) = (Car::new(1), Car::new(2));
    let entries = [Revocation::Pseudonym(road(1), car.pseudonym(&road(1)))];
    // Until its host shows it the list, the device is back in the next epoch.
    let (next, mut session) = car.start(&road(2), &[]).unwrap();
    assert!(
        Verifier::new(ISSUER.public(), &list(1, &entries), &road(2))
            .unwrap()
            .verify(&next, &[])
            .is_ok()
    );

    let signed = signed_list(&ISSUER, 1, &entries);
    assert_eq!(host::apply_list(&mut other.tpm, &signed), Ok(false));
    assert_eq!(host::apply_list(&mut car.tpm, &signed), Ok(true));
    assert_eq!(code(session.sign(&mut car.tpm, 0, &[])), "vehicle_revoked");

    car.tpm = Tpm::power_on(&car.tpm.storage(), &mut coins(3).0).unwrap();
    assert_eq!(host::apply_list(&mut car.tpm, &signed_list(&ISSUER, 2, &[])), Ok(true));
    assert_eq!(code(car.start(&road(3), &[])), "vehicle_revoked");
    assert_eq!(
        code(host::request_join(&mut car.tpm, OTHER_ISSUER.public(), &[0; 32])),
        "vehicle_revoked"
    );
}

#[test]
fn a_tpms_answer_to_a_list_depends_on_its_pseudonym_and_not_on_its_noise() {
    let mut car = Car::new(1);
    let pseudonym = car.pseudonym(&road(1)).0;
    let noiseless = pseudonym.clone() - &car.storage().pseudonym_noise(&road(1));
    // Each entry is as far from its centre as Link allows.
    for (centre, stops) in [(noiseless, false), (pseudonym, true)] {
        let entry = Revocation::Pseudonym(road(1), Pseudonym(centre + &constant(NEAR / 2)));
        assert_eq!(host::apply_list(&mut car.tpm, &signed_list(&ISSUER, 1, &[entry])), Ok(stops));
    }
}

#[test]
fn a_listed_pseudonym_counts_only_under_its_own_basename() {
    let pseudonym = Pseudonym(constant(1));
    let list = list(1, &[Revocation::Pseudonym(road(1), pseudonym.clone())]);
    let check =
        |epoch| Verifier::new(ISSUER.public(), &list, &road(epoch))?.check_listed(&pseudonym);
    assert_eq!([1, 2].map(check), [Err(AttestError::Revoked), Ok(())]);
}

#[test]
fn a_signature_does_not_excuse_a_malformed_list() {
    let signer = LongSigner(coins(1).seed());
    let read = |id: u8, count: u32, entries: &[u8]| {
        let mut bytes = [&[1][..], &[id; 32], &[0; 4], &count.to_le_bytes(), entries].concat();
        bytes.extend(signer.sign(Purpose::List, &bytes, &mut coins(2)));
        RevocationList::signed_by(&[7; 32], &signer.public(), &bytes)
    };
    let entry = |kind: u8, packed: u8| [&[kind][..], &[packed; 1024]].concat();
    let key = entry(1, 0);
    assert!(read(7, 1, &key).is_ok());
    assert_eq!(code(read(8, 1, &key)), "bad_revocation_list");
    assert_eq!(code(read(7, 0, &key)), "bad_length");
    assert_eq!(code(read(7, u32::MAX, &key)), "bad_length");
    assert_eq!(code(read(7, 1, &entry(3, 0))), "bad_encoding");
    assert_eq!(code(read(7, 1, &entry(1, 0b10))), "bad_encoding");
    assert_eq!(code(read(7, 8193, &key.repeat(8193))), "too_large");
    assert_eq!(code(RevocationList::new(ISSUER.public(), &vec![0; 17_000_001])), "too_large");
}

#[test]
fn stale_lists_are_refused() {
    let mut verifier = verifier(&road(1));
    assert_eq!(verifier.update(&list(5, &[])), Ok(()));
    assert_eq!(verifier.update(&list(4, &[])), Err(AttestError::StaleList { held: 5, found: 4 }));

    let mut car = Car::new(1);
    host::apply_list(&mut car.tpm, &signed_list(&ISSUER, 5, &[])).unwrap();
    host::request_join(&mut car.tpm, ISSUER.public(), &[0; 32]).unwrap();
    assert_eq!(
        code(host::apply_list(&mut car.tpm, &signed_list(&ISSUER, 4, &[]))),
        "stale_revocation_list"
    );
}

#[test]
fn unsigned_and_foreign_lists_are_refused() {
    let mut car = Car::new(1);
    let signed = signed_list(&ISSUER, 1, &[car.leak()]);
    let foreign = signed_list(&OTHER_ISSUER, 1, &[]);
    let altered = [1, 33, 37, 50, signed.len() - 100].map(|at| flipped(&signed, at));
    for bytes in altered.iter().chain([&foreign, &signed[..1066].to_vec(), &Vec::new()]) {
        assert_eq!(code(RevocationList::new(ISSUER.public(), bytes)), "bad_revocation_list");
        assert_eq!(code(host::apply_list(&mut car.tpm, bytes)), "bad_revocation_list");
    }

    let foreign = RevocationList::new(OTHER_ISSUER.public(), &foreign).unwrap();
    assert_eq!(code(Verifier::new(ISSUER.public(), &foreign, &road(1))), "bad_revocation_list");
    assert_eq!(code(verifier(&road(1)).update(&foreign)), "bad_revocation_list");
    assert_eq!(code(CheckedJoin::new(ISSUER.public(), &foreign, &[])), "bad_revocation_list");
}

#[test]
fn the_issuers_id_covers_the_key_that_signs_lists() {
    let bytes = ISSUER.public().as_bytes();
    assert_eq!(IssuerKey::from_bytes(bytes).unwrap().id(), ISSUER.public().id());
    assert_ne!(
        IssuerKey::from_bytes(&flipped(bytes, bytes.len() - 1)).unwrap().id(),
        ISSUER.public().id()
    );
}

#[test]
fn the_fullest_list_can_be_read_and_no_fuller_one_is_signed() {
    let key = Car::new(1).leak();
    let pseudonym = Revocation::Pseudonym(
        Basename::epoch(&"s".repeat(255), 0).unwrap(),
        Pseudonym(Poly::zero()),
    );
    let full = [vec![key.clone(); 8192], vec![pseudonym.clone(); 256]].concat();
    assert_eq!(list(1, &full).entries().len(), 8448);
    for more in [vec![key; 8193], vec![pseudonym; 257]] {
        assert_eq!(code(ISSUER.sign_list(1, &more, &mut coins(1).0)), "too_large");
    }
}
