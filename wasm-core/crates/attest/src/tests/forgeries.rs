//! Provers who really prove, over what they should not have.

use std::array::from_fn;

use super::*;
use crate::crs::U;
use crate::join::JoinRequest;
use crate::params::{CREDENTIAL_MASK, OPENING_MASK, TPM_MASK};
use crate::ring::{Tag, product};
use crate::signature::Purpose;

fn all_within(polys: &[Poly], mask: crate::params::Mask) -> bool {
    polys.iter().all(|z| z.is_within(mask.bound()))
}

#[test]
fn a_cheat_who_changes_nothing_is_accepted() {
    assert!(judge(Cheat::new(&Car::new(1)).attest()).is_ok());
}

/// This is the forgery that the paper's parameters let through.
#[test]
fn a_long_solution_fails_only_the_range_check() {
    let car = Car::new(1);
    let mut cheat = Cheat::new(&car);
    cheat.s = from_fn(|j| if j == 0 { car.storage().public_key() + &*U } else { Poly::zero() });
    let forged =
        cheat.complete(cheat.valid_key_proof(), |proof| all_within(&proof.z_prime, OPENING_MASK));
    assert!(forged.credential.hash_matches(&host_statement(&forged.key)));
    assert_eq!(code(verifier(&road(1)).verify(&forged.to_bytes(), &[])), "bad_attestation");
    assert_eq!(code(judge(forged)), "bad_attestation");
}

#[test]
fn each_other_range_is_checked() {
    let cheat = Cheat::new(&Car::new(1));
    let forged = cheat.complete(cheat.valid_key_proof(), |proof| {
        all_within(&proof.z, CREDENTIAL_MASK) && !all_within(&proof.z_prime, OPENING_MASK)
    });
    assert!(forged.credential.hash_matches(&host_statement(&forged.key)));
    assert_eq!(code(judge(forged)), "bad_attestation");

    for side in 0..2 {
        let is_short = |proof: &KeyProof, side: usize| {
            proof.responses.iter().all(|pair| pair[side].is_within(TPM_MASK.bound()))
        };
        let key = cheat.key_proof(&Poly::zero(), |proof| {
            !is_short(proof, side)
                && is_short(proof, 1 - side)
                && proof.hash_matches(&cheat.statement())
        });
        assert_eq!(code(judge(cheat.complete(key, CredentialProof::is_short))), "bad_attestation");
    }
}

#[test]
fn a_tag_outside_the_field_is_refused() {
    let car = Car::new(1);
    let (mut cheat, target) = (Cheat::new(&car), car.storage().public_key() + &*U);
    cheat.s = from_fn(|j| Tag([u64::from(j == 2), 0]).to_poly());
    let linear = ISSUER.public().image(&Tag([0, 0]), &cheat.s);
    cheat.tag = target.clone() - &linear;
    let gadget = crate::ring::gadget(&cheat.s);
    assert!(product(&cheat.tag.spectrum(), &gadget.spectrum()) + &linear == target);
    assert_eq!(code(judge(cheat.attest())), "bad_attestation");
}

#[test]
fn a_credential_of_another_tpm_or_issuer_is_refused() {
    let mut car = Car::new(1);
    // The second has the same TPM as `car`.
    for donor in [Car::new(2), Car::of(&OTHER_ISSUER, 1)] {
        let Cheat { tag, s, .. } = Cheat::new(&donor);
        assert_eq!(code(judge(Cheat { tag, s, ..Cheat::new(&car) }.attest())), "bad_attestation");
        let credential = donor.member.credential.to_bytes();
        assert_eq!(code(Member::new(&mut car.tpm, ISSUER.public(), &credential)), "bad_credential");
    }
}

#[test]
fn a_host_refuses_a_long_credential() {
    let car = Car::new(1);
    let public_key = car.storage().public_key();
    let s = from_fn(|j| if j == 0 { public_key.clone() + &*U } else { Poly::zero() });
    let credential = crate::credential::Credential { tag: Tag([1, 0]), s };
    assert!(ISSUER.public().image(&credential.tag, &credential.s) - &*U == public_key);
    assert!(!credential.certifies(ISSUER.public(), &public_key));
}

#[test]
fn two_devices_can_make_a_third_only_if_the_issuer_repeats_a_tag() {
    let (first, mut second) = (Car::new(1), Car::new(2));
    let blend = |second: &Car| {
        let (x, y) = (Cheat::new(&first), Cheat::new(second));
        let mix = |x: &Poly, y: &Poly| x.clone() + x - y;
        let witness = Witness {
            key: mix(&x.witness.key, &y.witness.key),
            blinder: Poly::zero(),
            errors: from_fn(|j| mix(&x.witness.errors[j], &y.witness.errors[j])),
        };
        Cheat { witness, s: from_fn(|j| mix(&x.s[j], &y.s[j])), tag: mix(&x.tag, &y.tag), ..x }
    };
    assert_eq!(code(judge(blend(&second).attest())), "bad_attestation");
    let under_first_tag = Cheat { tag: Cheat::new(&first).tag, ..blend(&second) };
    assert_eq!(code(judge(under_first_tag.attest())), "bad_attestation");

    let repeated = first.member.credential.tag.clone();
    second.member.credential =
        ISSUER.sample_vartime(repeated, &second.storage().public_key(), &mut coins(3));
    let third = judge(blend(&second).attest()).unwrap().pseudonym;
    assert!([first, second].iter_mut().all(|car| !car.pseudonym(&road(1)).links(&third)));
}

#[test]
fn the_pseudonym_and_the_commitment_must_hold_one_key() {
    let (car, other) = (Car::new(1), Car::new(2));
    let (own, foreign) = (Cheat::new(&car), Cheat::new(&other));
    let gap = own.witness.key.clone() - &foreign.witness.key;
    let [commitment_gap, pseudonym_gap] = own.statement().image(&gap, &Poly::zero());

    // Both show `car`'s commitment with `other`'s pseudonym, and prove with one of the two keys.
    let mut with_own_key = Cheat::new(&car);
    with_own_key.witness.errors[1] = -pseudonym_gap;
    let mut with_foreign_key = Cheat { witness: foreign.witness, ..Cheat::new(&car) };
    with_foreign_key.witness.errors[0] = commitment_gap + &own.witness.errors[0];
    for cheat in [with_own_key, with_foreign_key] {
        let forged = cheat.complete(
            cheat.key_proof(&Poly::zero(), KeyProof::is_short),
            CredentialProof::is_short,
        );
        assert!(forged.credential.verify(&host_statement(&forged.key)));
        assert_eq!(code(judge(forged)), "bad_attestation");
    }
}

#[test]
fn host_proofs_cannot_be_swapped() {
    let mut car = Car::new(1);
    let [x, y] = [(); 2].map(|()| Attestation::from_bytes(&car.attest(&road(1))).unwrap());
    assert_eq!(code(judge(Attestation { credential: y.credential, ..x })), "bad_attestation");

    // A cheat's commitment repeats, so only `h_T` tells these two apart.
    let cheat = Cheat::new(&car);
    let frame_key = FrameSigner::generate(&mut coins(9)).1;
    let (x, y) = (cheat.attest(), Cheat { frame_key, ..cheat }.attest());
    assert!(x.key.commitment == y.key.commitment);
    assert_eq!(code(judge(Attestation { credential: y.credential, ..x })), "bad_attestation");
}

#[test]
fn an_attestation_holds_for_one_key_basename_nonce_and_issuer() {
    let mut car = Car::new(1);
    let (bytes, _) = car.start(&road(1), b"nonce").unwrap();
    assert!(verifier(&road(1)).verify(&bytes, b"nonce").is_ok());
    let other_list =
        RevocationList::new(OTHER_ISSUER.public(), &signed_list(&OTHER_ISSUER, 0, &[])).unwrap();
    let other_key = Attestation {
        frame_key: Cheat::new(&car).frame_key,
        ..Attestation::from_bytes(&bytes).unwrap()
    };
    for result in [
        verifier(&road(1)).verify(&other_key.to_bytes(), b"nonce"),
        verifier(&road(2)).verify(&bytes, b"nonce"),
        verifier(&Basename::epoch("toll", 1).unwrap()).verify(&bytes, b"nonce"),
        verifier(&road(1)).verify(&bytes, b"other"),
        verifier(&road(1)).verify(&bytes, &[]),
        Verifier::new(OTHER_ISSUER.public(), &other_list, &road(1))
            .unwrap()
            .verify(&bytes, b"nonce"),
    ] {
        assert_eq!(code(result), "bad_attestation");
    }
}

#[test]
fn a_join_holds_for_one_nonce_endorsement_key_and_issuer() {
    let mut tpm = Tpm::manufacture(&mut coins(1).0);
    let request = host::request_join(&mut tpm, ISSUER.public(), &[7; 32]).unwrap();
    let check = |request: &[u8]| CheckedJoin::new(ISSUER.public(), &list(0, &[]), request);
    let checked = check(&request).unwrap();
    assert_eq!(
        (checked.nonce, &checked.endorsement_key),
        ([7; 32], &host::endorsement_key(&mut tpm).unwrap())
    );
    let retry = host::request_join(&mut tpm, ISSUER.public(), &[8; 32]).unwrap();
    assert_eq!(check(&retry).unwrap().key_hash(), checked.key_hash());

    let decoded = || JoinRequest::from_bytes(&request).unwrap();
    let replayed = JoinRequest { nonce: [8; 32], ..decoded() };
    assert_eq!(check(&replayed.to_bytes()).err(), Some(AttestError::Join("proof")));

    let thief = Storage::generate(&mut coins(2)).endorsement;
    let signature = thief.sign(Purpose::Join, &decoded().proof.hash, &mut coins(3));
    let unsigned = JoinRequest { signature, ..decoded() };
    assert_eq!(check(&unsigned.to_bytes()).err(), Some(AttestError::Join("signature")));
    let stolen = JoinRequest { endorsement_key: thief.public(), ..unsigned };
    assert_eq!(check(&stolen.to_bytes()).err(), Some(AttestError::Join("proof")));

    let elsewhere = host::request_join(&mut tpm, OTHER_ISSUER.public(), &[7; 32]).unwrap();
    assert_eq!(check(&elsewhere).err(), Some(AttestError::Join("proof")));
}
