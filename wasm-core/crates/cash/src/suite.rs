//! The generators, the hashes and the random values that every step uses.

use std::sync::LazyLock;

use blindtab_group::hash::Hash;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::Id;

// Hashed to the group: whoever knew a relation among G, G1 and G2 could spend twice unnamed.
pub static G1: LazyLock<RistrettoPoint> = LazyLock::new(|| hash("G1", &[]).point());
pub static G2: LazyLock<RistrettoPoint> = LazyLock::new(|| hash("G2", &[]).point());

fn hash(label: &str, fields: &[&[u8]]) -> Hash {
    fields.iter().fold(Hash::new(&format!("blindtab/cash/v1/{label}")), Hash::field)
}

pub fn scalar(label: &str, fields: &[&[u8]]) -> Scalar {
    hash(label, fields).scalar()
}

pub fn id(label: &str, fields: &[&[u8]]) -> Id {
    hash(label, fields).digest()
}

pub fn random(rng: &mut impl CryptoRng) -> Zeroizing<Scalar> {
    Zeroizing::new(Scalar::random(rng))
}

pub fn random_bytes(rng: &mut impl CryptoRng) -> Zeroizing<[u8; 32]> {
    let mut bytes = Zeroizing::new([0; 32]);
    rng.fill_bytes(&mut *bytes);
    bytes
}
