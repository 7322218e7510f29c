//! The published vectors of RFC 9474 and RFC 9380. The token crate has those of RFC 9497.

use blindtab_toll::suite::{bls, rsa};
use bls12_381::G1Affine;
use serde_json::Value;

use crate::support::{residue, root, unhex};

const PATH: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../shared/data/mobility/rfc9474_vectors.json");

#[test]
fn rsa_matches_rfc_9474() {
    let Ok(text) = std::fs::read_to_string(PATH) else {
        return eprintln!("skipped: the vectors of RFC 9474 are not at {PATH}");
    };
    let vectors: Vec<Value> = serde_json::from_str(&text).unwrap();
    assert_eq!(vectors.len(), 4);
    for vector in vectors {
        let [n, d, message, salt, inverse, blinded, blind_signature, signature] =
            ["n", "d", "prepared_msg", "salt", "inv", "blinded_msg", "blind_sig", "sig"]
                .map(|field| unhex(&vector[field]));
        let key = rsa::PublicKey::from_modulus(&n).unwrap();
        let factor = residue(&n, &inverse).invert().unwrap().retrieve().to_be_bytes();
        let inputs = [key.input(&message, &salt, &factor).unwrap()];

        assert_eq!(key.blind(&inputs).unwrap(), blinded);
        assert_eq!(root(&n, &d, &blinded), blind_signature);
        assert_eq!(key.finalize(&inputs, &blind_signature).unwrap().concat(), signature);
        assert!(key.verify(&message, salt.len(), &signature));
        assert!(!key.verify(&message[1..], salt.len(), &signature));
        assert!(!key.verify(&message, 48 - salt.len(), &signature));
        assert!(!key.verify(&message, salt.len(), &n));
    }
}

/// Appendix J.9.1: each message, and x and y of its point.
#[test]
fn hashing_to_g1_matches_rfc_9380() {
    let (q128, a512) = (format!("q128_{}", "q".repeat(128)), format!("a512_{}", "a".repeat(512)));
    let messages = ["", "abc", "abcdef0123456789", &q128, &a512];
    let points = [
        [
            "052926add2207b76ca4fa57a8734416c8dc95e24501772c814278700eed6d1e4e8cf62d9c09db0fac349612b759e79a1",
            "08ba738453bfed09cb546dbb0783dbb3a5f1f566ed67bb6be0e8c67e2e81a4cc68ee29813bb7994998f3eae0c9c6a265",
        ],
        [
            "03567bc5ef9c690c2ab2ecdf6a96ef1c139cc0b2f284dca0a9a7943388a49a3aee664ba5379a7655d3c68900be2f6903",
            "0b9c15f3fe6e5cf4211f346271d7b01c8f3b28be689c8429c85b67af215533311f0b8dfaaa154fa6b88176c229f2885d",
        ],
        [
            "11e0b079dea29a68f0383ee94fed1b940995272407e3bb916bbf268c263ddd57a6a27200a784cbc248e84f357ce82d98",
            "03a87ae2caf14e8ee52e51fa2ed8eefe80f02457004ba4d486d6aa1f517c0889501dc7413753f9599b099ebcbbd2d709",
        ],
        [
            "15f68eaa693b95ccb85215dc65fa81038d69629f70aeee0d0f677cf22285e7bf58d7cb86eefe8f2e9bc3f8cb84fac488",
            "1807a1d50c29f430b8cafc4f8638dfeeadf51211e1602a5f184443076715f91bb90a48ba1e370edce6ae1062f5e6dd38",
        ],
        [
            "082aabae8b7dedb0e78aeb619ad3bfd9277a2f77ba7fad20ef6aabdc6c31d19ba5a6d12283553294c1825c4b3ca2dcfe",
            "05b84ae5a942248eea39e1d91030458c40153f3b654ab7872d779ad1e942856a20c438e8d99bc8abfbf74729ce1f7ac8",
        ],
    ];
    for (message, point) in messages.into_iter().zip(points) {
        let domain = b"QUUX-V01-CS02-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
        let found = G1Affine::from(bls::hash_to_curve(message.as_bytes(), domain));
        assert_eq!(hex::encode(found.to_uncompressed()), point.concat());
    }
}
