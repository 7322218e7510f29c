//! The protocol's one hash, and the secrets that are drawn from it.

use blindtab_group::hash::Hash;
use zeroize::Zeroizing;

/// H(label, fields).
pub fn hash(label: &str, fields: &[&[u8]]) -> [u8; 32] {
    fields.iter().fold(start(label), Hash::field).digest()
}

/// Stands in for a random generator, so that a wallet can make the same choices again.
#[derive(Clone)]
pub struct Seed(pub Zeroizing<[u8; 32]>);

impl Seed {
    pub fn block(&self, label: &str, counter: u32) -> Zeroizing<[u8; 64]> {
        Zeroizing::new(start(label).field(self.0.as_slice()).field(counter.to_le_bytes()).wide())
    }
}

fn start(label: &str) -> Hash {
    Hash::new(&["blindtab/toll/v1/", label].concat())
}
