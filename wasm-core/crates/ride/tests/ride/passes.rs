//! Passes.

use blindtab_ride::pass::{self, Pass, Pending, Role, Terms};
use blindtab_token::SecretKey;

use crate::{refused, rng};

const TERMS: Terms = Terms { role: Role::Rider, day: 20_000, band: 1 };
const OTHER_TERMS: [Terms; 3] = [
    Terms { role: Role::Driver, ..TERMS },
    Terms { day: 20_001, ..TERMS },
    Terms { band: 2, ..TERMS },
];

fn key(seed: u64) -> SecretKey {
    SecretKey::generate(&mut rng(seed))
}

/// The holder expects key 1 and [`TERMS`], whatever the operator uses.
fn obtain(used: &SecretKey, terms: Terms) -> Result<Vec<Pass>, blindtab_ride::RideError> {
    let (pending, request) = Pending::request(3, &mut rng(5)).unwrap();
    let response = pass::issue(used, terms, &request, &mut rng(6))?;
    Pending::from_bytes(&pending.to_bytes())?.finish(key(1).public_key(), TERMS, &response)
}

#[test]
fn a_pass_holds_for_its_own_key_issuer_role_day_and_band() {
    let passes = obtain(&key(1), TERMS).unwrap();
    let (holder, token) = (passes[0].key.public_key(), passes[0].token);
    assert!(passes.iter().all(|p| pass::verify(&key(1), TERMS, &p.key.public_key(), &p.token)));
    assert!(!pass::verify(&key(2), TERMS, &holder, &token));
    assert!(!pass::verify(&key(1), TERMS, &passes[1].key.public_key(), &token));
    assert!(!pass::verify(&key(1), TERMS, &holder, &token[..31]));
    assert!(!pass::verify(&key(1), TERMS, &holder, &[]));
    assert!(OTHER_TERMS.iter().all(|&terms| !pass::verify(&key(1), terms, &holder, &token)));
}

#[test]
fn an_operator_cannot_tag_a_holder_with_another_key_or_other_terms() {
    assert_eq!(refused(obtain(&key(2), TERMS)), "bad_proof");
    for terms in OTHER_TERMS {
        assert_eq!(refused(obtain(&key(1), terms)), "bad_proof");
    }
}

#[test]
fn counts_and_bands_have_limits() {
    let (_, request) = Pending::request(2, &mut rng(1)).unwrap();
    assert_eq!(pass::read_request(&request).unwrap().len(), 2);
    assert_eq!(refused(pass::read_request(&request[..40])), "bad_length");
    assert_eq!(refused(pass::read_request(&[1, 1, 1, 0, 0])), "bad_request");
    assert_eq!(refused(Pending::request(0, &mut rng(1))), "bad_request");
    assert_eq!(refused(obtain(&key(1), Terms { band: 3, ..TERMS })), "bad_request");
}
