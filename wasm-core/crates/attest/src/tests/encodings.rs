//! Hostile bytes, and the TPM's interface.

use zeroize::Zeroizing;

use super::*;
use crate::params::Q;
use crate::tpm::command::Command;

#[test]
fn one_changed_bit_in_any_field_is_refused() {
    let (bytes, verifier) = (Car::new(1).attest(&road(1)), verifier(&road(1)));
    let fields = [
        &[897, 32_768, 32_768, 32][..],
        &[9216; 20],
        &[32_768; 4],
        &[32],
        &[23_040; 7],
        &[10_752; 5],
    ];
    let mut start = 1;
    for length in fields.concat() {
        for at in [start, start + length - 1] {
            assert!(verifier.verify(&flipped(&bytes, at), &[]).is_err(), "byte {at}");
        }
        start += length;
    }
    assert_eq!((start, bytes.len()), (596_930, ATTESTATION_BYTES));
}

#[test]
fn a_word_of_q_or_more_is_refused() {
    let bytes = Car::new(1).attest(&road(1));
    for (at, word) in [(898, Q), (898 + 32_768, u64::MAX), (898 + KeyProof::BYTES, Q)] {
        let mut bytes = bytes.clone();
        bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        assert_eq!(code(verifier(&road(1)).verify(&bytes, &[])), "bad_encoding");
    }
}

#[test]
fn a_tag_and_a_stage_out_of_range_are_refused() {
    let mut car = Car::new(1);
    let mut credential = car.member.credential.to_bytes();
    credential[1..9].copy_from_slice(&Q.to_le_bytes());
    assert_eq!(code(Member::new(&mut car.tpm, ISSUER.public(), &credential)), "bad_encoding");

    let mut storage = car.tpm.storage();
    storage[1 + 32 + 1024 + 32] = 3;
    assert_eq!(code(Tpm::power_on(&storage, &mut coins(2).0)), "bad_encoding");
}

#[test]
fn every_format_refuses_other_lengths_and_versions() {
    type Read<'a> = &'a dyn Fn(&[u8]) -> Result<()>;
    let (mut car, key, verifier) = (Car::new(1), ISSUER.public(), verifier(&road(1)));
    let request = host::request_join(&mut car.tpm, key, &[0; 32]).unwrap();
    let command = Command::Create { basename: road(1).as_bytes(), context: &[] }.to_bytes();
    let list = list(0, &[]);
    let formats: [(Vec<u8>, Read); 9] = [
        (car.attest(&road(1)), &|bytes| verifier.verify(bytes, &[]).map(drop)),
        (request, &|bytes| CheckedJoin::new(key, &list, bytes).map(drop)),
        (key.as_bytes().to_vec(), &|bytes| IssuerKey::from_bytes(bytes).map(drop)),
        (ISSUER.to_secret().to_vec(), &|bytes| Issuer::from_secret(bytes).map(drop)),
        (car.member.credential.to_bytes().to_vec(), &|bytes| {
            crate::credential::Credential::from_bytes(bytes).map(drop)
        }),
        (car.tpm.storage().to_vec(), &|bytes| Tpm::leaked_key(bytes).map(drop)),
        (car.pseudonym(&road(1)).to_bytes(), &|bytes| Pseudonym::from_bytes(bytes).map(drop)),
        (car.leak().to_bytes(), &|bytes| Revocation::from_bytes(bytes).map(drop)),
        (command, &|bytes| Command::from_bytes(bytes).map(drop)),
    ];
    for (bytes, read) in formats {
        assert_eq!(read(&bytes), Ok(()));
        for length in [0, 1, bytes.len() / 2, bytes.len() - 1] {
            assert_eq!(code(read(&bytes[..length])), "bad_length");
        }
        assert_eq!(code(read(&[&bytes[..], &[0]].concat())), "bad_length");
        assert_eq!(code(read(&[&[2], &bytes[2..]].concat())), "unknown_version");
    }
    let newer = [&[2], &signed_list(&ISSUER, 0, &[])[1..]].concat();
    assert_eq!(code(RevocationList::new(key, &newer)), "unknown_version");
}

#[test]
fn the_tpm_attests_only_after_a_join_and_under_the_two_forms_of_basename() {
    let create = |basename: &[u8], context: &[u8]| Command::Create { basename, context }.to_bytes();
    let mut new = Tpm::manufacture(&mut coins(1).0);
    assert_eq!(code(new.execute(&create(road(1).as_bytes(), &[]))), "bad_tpm_command");

    let mut tpm = Car::new(1).tpm;
    let join = Basename::join(ISSUER.public().id());
    for basename in [
        join.as_bytes(),
        &[],
        &[3; 33],
        &[2; 32],
        &[1; 9],
        &[1; 265],
        &[1, 0, 0, 0, 0, 0, 0, 0, 0, 0xff],
    ] {
        assert_eq!(code(tpm.execute(&create(basename, b"nonce"))), "bad_basename");
    }
    assert_eq!(code(tpm.execute(&create(road(1).as_bytes(), &[0; 256]))), "too_large");
    assert_eq!(code(tpm.execute(&[1, 6])), "bad_tpm_command");
}

/// Records all that crosses the TPM's interface.
struct Tap(Tpm, Vec<u8>);

impl Port for Tap {
    fn execute(&mut self, command: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        self.0.execute(command).inspect(|reply| self.1.extend(reply.iter()))
    }
}

#[test]
fn no_stored_secret_crosses_the_interface() {
    let Car { tpm, member, mut coins } = Car::new(1);
    let (storage, mut tap) = (tpm.storage(), Tap(tpm, Vec::new()));
    host::endorsement_key(&mut tap).unwrap();
    host::request_join(&mut tap, ISSUER.public(), &[0; 32]).unwrap();
    host::apply_list(&mut tap, &signed_list(&ISSUER, 0, &[])).unwrap();
    member.create(&mut tap, &road(1), &[], &mut coins.0).unwrap().1.sign(&mut tap, 0, &[]).unwrap();

    let crossed = |piece: &[u8]| tap.1.windows(piece.len()).any(|window| window == piece);
    assert!(crossed(&Storage::from_bytes(&storage).unwrap().endorsement.public()));
    assert!(!storage[1..1 + 32 + 1024 + 32].chunks(32).any(crossed));
}
