//! Points, signatures and stored secrets.

use blindtab_group::codec;
use blindtab_group::signature::{SigningKey, verify};
use blindtab_group::vector::PointVec;
use blindtab_vault::wrap;

use crate::{Target, bytes, honest, rng, vectors};

const PASSPHRASE: &str = "a passphrase";

pub fn targets() -> Vec<Target> {
    let key = SigningKey::generate(&mut rng());
    let signed = [&key.public_key()[..], &key.sign("purpose", b"message")].concat();
    let wrapped = honest(wrap::wrap(&[1; 32], "name", b"secret", &mut rng()));
    let sealed = honest(blindtab_vault::seal(PASSPHRASE, b"secret", &mut rng()));
    let known = sealed.clone();

    vec![
        // Our own vector arithmetic must take exactly the encodings that dalek takes.
        Target::new("points", bytes(&vectors("ballot")["cases"][2]["keys"]), |input| {
            let encodings = input.as_chunks().0;
            let ours = PointVec::decompress("points", encodings).ok().map(|read| read.compress());
            let are_valid = encodings.iter().all(|each| codec::point("point", each).is_ok());
            assert_eq!(ours.as_deref(), are_valid.then_some(encodings));
            are_valid
        }),
        Target::new("signature", &signed, |input| {
            (input.split_at_checked(32))
                .is_some_and(|(key, signature)| verify(key, "purpose", b"message", signature))
        })
        .strict(),
        Target::new("wrapped", &wrapped, |input| wrap::unwrap(&[1; 32], "name", input).is_ok())
            .strict(),
        // Argon2 is slow on purpose, so damage goes only as far as the header: no passphrase is empty.
        Target::new("sealed", &sealed, move |input| {
            blindtab_vault::open(if input == known { PASSPHRASE } else { "" }, input).is_ok()
        }),
    ]
}
