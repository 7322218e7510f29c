//! Everything that is expanded from a label: the public `a` halves and the records' keystream.

use shake::{ExtendableOutput, Shake128, Update, XofReader};

use crate::ring::Prime;
use crate::wire::RESIDUE_BITS;

/// The size of a group's seed.
pub const SEED_BYTES: usize = 32;

/// SHAKE128 squeezes this many bytes for each permutation.
const RATE: usize = 168;

/// What a stream is for.
#[derive(Clone, Copy)]
pub enum Role {
    /// `ka`, of the key for `τ`.
    BabyKey = 0,
    /// `ga`, of the key for `ρ`.
    GiantKey = 1,
    /// `A₀`, of a block's query.
    Query = 2,
    Keystream = 3,
}

fn stream(role: Role, i: usize, j: usize, tail: &[u8]) -> impl XofReader + use<> {
    let mut shake = Shake128::default();
    shake.update(b"blindtab/pir/v1");
    for word in [role as u32, i as u32, j as u32] {
        shake.update(&word.to_le_bytes());
    }
    shake.update(tail);
    shake.finalize_xof()
}

/// Writes the NTT form of a public uniform polynomial. Nobody chooses it, so it has no trapdoor.
pub fn public_poly(role: Role, i: usize, prime: Prime, out: &mut [u32]) {
    let mut reader = stream(role, i, prime.value as usize, &[]);
    let blocks = std::iter::repeat_with(|| {
        let mut block = [[0; 4]; RATE / 4];
        reader.read(block.as_flattened_mut());
        block
    });
    let residues = blocks
        .flatten()
        .map(|word| u32::from_le_bytes(word) % (1 << RESIDUE_BITS))
        .filter(|&candidate| candidate < prime.value);
    for (coefficient, residue) in out.iter_mut().zip(residues) {
        *coefficient = residue;
    }
    prime.forward(out);
}

/// XORs a record with its keystream. That makes the database uniform whatever advertisers upload,
/// which the noise estimate assumes. It hides nothing: the seed is public.
pub fn whiten(record: &mut [u8], lane: usize, index: usize, seed: &[u8]) {
    let mut reader = stream(Role::Keystream, lane, index, seed);
    let mut keystream = [0; 8 * RATE];
    for chunk in record.chunks_mut(keystream.len()) {
        reader.read(&mut keystream[..chunk.len()]);
        for (byte, key) in chunk.iter_mut().zip(&keystream) {
            *byte ^= key;
        }
    }
}
