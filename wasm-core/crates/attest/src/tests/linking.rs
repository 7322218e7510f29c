use super::*;
use crate::params::{NEAR, Q};
use crate::ring::zq;

#[test]
fn only_the_same_device_under_the_same_basename_links() {
    let (mut car, mut other) = (Car::new(1), Car::new(2));
    let pseudonym = car.pseudonym(&road(1));
    assert!(pseudonym.links(&car.pseudonym(&road(1))));
    assert!(!pseudonym.links(&other.pseudonym(&road(1))));
    assert!(!pseudonym.links(&car.pseudonym(&road(2))));
    assert!(!pseudonym.links(&car.pseudonym(&Basename::epoch("toll", 1).unwrap())));
}

#[test]
fn one_off_attestations_need_a_nonce_and_link_to_nothing() {
    let mut car = Car::new(1);
    let [x, y] = [1, 2].map(|seed| {
        let basename = Basename::one_off(&[seed; 32]);
        assert_eq!(code(car.start(&basename, &[])), "bad_basename");
        let (bytes, _) = car.start(&basename, b"nonce").unwrap();
        assert_eq!(code(verifier(&basename).verify(&bytes, &[])), "bad_basename");
        verifier(&basename).verify(&bytes, b"nonce").unwrap().pseudonym
    });
    assert!(!x.links(&y));
}

/// An attestation whose pseudonym has `shift` added to every coefficient.
fn shifted(car: &Car, shift: u64, wanted: impl Fn(&Cheat, &KeyProof) -> bool) -> Attestation {
    let mut cheat = Cheat::new(car);
    cheat.witness.errors[1] = constant(shift) + &cheat.witness.errors[1];
    let key = cheat.key_proof(&constant(shift), |proof| wanted(&cheat, proof));
    cheat.complete(key, CredentialProof::is_short)
}

/// One device's valid attestations under `road(1)`, each with a pseudonym of different bytes.
pub fn disguises(car: &mut Car) -> Vec<Vec<u8>> {
    let mut noisy = Cheat::new(car);
    noisy.witness.errors[1] = coins(9).ternary();
    let halved = shifted(car, zq::invert(2), |cheat, proof| proof.verify(&cheat.statement()));
    vec![car.attest(&road(1)), noisy.attest().to_bytes(), halved.to_bytes()]
}

#[test]
fn changed_noise_and_added_halves_verify_and_still_link() {
    let disguises = disguises(&mut Car::new(1));
    let verify = |bytes: &Vec<u8>| verifier(&road(1)).verify(bytes, &[]).unwrap().pseudonym;
    let pseudonyms: Vec<_> = disguises.iter().map(verify).collect();
    for (index, x) in pseudonyms.iter().enumerate() {
        for y in &pseudonyms[..index] {
            assert_ne!(x.to_bytes(), y.to_bytes());
            assert!(x.links(y) && x.buckets().contains(&y.buckets()[0]));
        }
    }
}

#[test]
fn added_thirds_do_not_verify() {
    let seen = std::cell::Cell::new(0);
    let forged = shifted(&Car::new(1), zq::invert(3), |cheat, proof| {
        assert!(!proof.hash_matches(&cheat.statement()));
        seen.set(seen.get() + 1);
        seen.get() >= 16 && proof.is_short()
    });
    assert_eq!(code(judge(forged)), "bad_attestation");
}

#[test]
fn linking_ends_at_its_bound_and_the_buckets_reach_that_far() {
    for start in [0, 1, NEAR / 2, NEAR - 1, NEAR, Q / 2, Q / 2 + 1, Q - NEAR / 2, Q - 1] {
        let x = Pseudonym(constant(start));
        for step in [NEAR / 2, Q - NEAR / 2] {
            let y = Pseudonym(constant(zq::add(start, step)));
            assert!(x.links(&y) && x.buckets().contains(&y.buckets()[0]));
        }
        let mut beyond = x.clone();
        beyond.0.0[D - 1] = zq::add(start, NEAR / 2 + 1);
        assert!(!x.links(&beyond));
    }
}
