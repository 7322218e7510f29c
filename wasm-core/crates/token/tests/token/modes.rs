use blindtab_group::Coded;
use blindtab_token::{Blind, Element, Evaluation, SecretKey, TokenError, poprf, voprf};
use curve25519_dalek::Scalar;
use sha2::{Digest, Sha512};

use crate::rng;

fn elements(blinds: &[Blind]) -> Vec<Element> {
    blinds.iter().map(Blind::element).collect()
}

#[test]
fn a_batch_of_three_hundred_gives_what_the_server_computes_in_the_clear() {
    let rng = &mut rng(1);
    let key = SecretKey::generate(rng);
    let inputs: Vec<_> = (0..300u32).map(u32::to_le_bytes).collect();
    let blinds = voprf::blind(&inputs, rng).unwrap();
    let evaluation = voprf::blind_evaluate(&key, &elements(&blinds), rng).unwrap();

    let direct: Vec<_> = inputs.iter().map(|input| voprf::evaluate(&key, input).unwrap()).collect();
    assert_eq!(voprf::finalize(key.public_key(), &blinds, &evaluation), Ok(direct));
}

#[test]
fn a_server_cannot_mark_reorder_or_drop_part_of_a_batch() {
    let rng = &mut rng(2);
    let (key, marker) = (SecretKey::generate(rng), SecretKey::generate(rng));
    let blinds = voprf::blind(&[b"a", b"b", b"c"], rng).unwrap();
    let honest = voprf::blind_evaluate(&key, &elements(&blinds), rng).unwrap();
    let marked = voprf::blind_evaluate(&marker, &elements(&blinds), rng).unwrap();

    let (mut one_marked, mut reordered) = (honest.clone(), honest.clone());
    one_marked.elements[1] = marked.elements[1];
    reordered.elements.swap(0, 2);
    let short = voprf::blind_evaluate(&key, &elements(&blinds[..2]), rng).unwrap();
    let empty = Evaluation { elements: Vec::new(), ..honest };
    let nothing = voprf::finalize(key.public_key(), &[], &empty);
    assert_eq!(nothing.unwrap_err().code(), "bad_token_request");
    for cheat in [marked, one_marked, reordered, short] {
        assert_eq!(voprf::finalize(key.public_key(), &blinds, &cheat), Err(TokenError::Proof));
    }
}

#[test]
fn an_evaluation_holds_for_its_public_input_alone() {
    let rng = &mut rng(3);
    let key = SecretKey::generate(rng);
    let blinds = poprf::blind(&[b"input"], rng).unwrap();
    let evaluation = poprf::blind_evaluate(&key, b"monday", &elements(&blinds), rng).unwrap();

    let finalize = |info| poprf::finalize(key.public_key(), info, &blinds, &evaluation);
    assert_eq!(finalize(b"monday").unwrap(), [poprf::evaluate(&key, b"monday", b"input").unwrap()]);
    assert_eq!(finalize(b"friday"), Err(TokenError::Proof));
}

#[test]
fn what_two_bytes_cannot_frame_is_refused() {
    let rng = &mut rng(4);
    let key = SecretKey::generate(rng);
    let long = vec![0; 65_536];
    assert!(voprf::evaluate(&key, &long[1..]).is_ok());
    let errors = [
        voprf::evaluate(&key, &long).err(),
        poprf::evaluate(&key, &long, b"").err(),
        voprf::blind(&[&long], rng).err(),
        voprf::blind(&vec![b""; 65_536], rng).err(),
        voprf::blind_evaluate(&key, &[], rng).err(),
    ];
    assert_eq!(errors.map(|error| error.unwrap().code()), ["bad_token_request"; 5]);
}

#[test]
fn zero_is_neither_a_key_nor_an_element() {
    assert_eq!(SecretKey::from_bytes(&[0; 32]).err().unwrap().code(), "bad_encoding");
    assert_eq!(Element::from_bytes("key", &[0; 32]).unwrap_err().code(), "bad_encoding");
}

#[test]
fn a_key_that_cancels_the_public_input_is_refused_by_both_sides() {
    // HashToScalar of the framed public input "x".
    let label = b"HashToScalar-OPRFV1-\x02-ristretto255-SHA512\x29";
    let first = Sha512::digest([&[0; 128][..], b"Info\0\x01x\0\x40\0", label].concat());
    let tweak = Scalar::from_hash(Sha512::new_with_prefix([&first[..], &[1], label].concat()));
    let key = SecretKey::from_bytes((-tweak).as_bytes()).unwrap();

    let rng = &mut rng(5);
    let blinds = poprf::blind(&[b"input"], rng).unwrap();
    let evaluation = poprf::blind_evaluate(&key, b"y", &elements(&blinds), rng).unwrap();
    let errors = [
        poprf::evaluate(&key, b"x", b"input").err(),
        poprf::finalize(key.public_key(), b"x", &blinds, &evaluation).err(),
    ];
    assert_eq!(errors.map(|error| error.unwrap().code()), ["bad_encoding"; 2]);
}
