//! Polynomials as bytes: the transform's values for each modulus in turn, packed from the low bit.
//!
//! `fhe` has a format of its own, which we do not use. It lets the sender choose a level and a
//! length, on which its arithmetic panics, and it costs a transform at each end.

use std::sync::Arc;

use fhe::bfv::Ciphertext;
use fhe_math::rq::traits::TryConvertFrom;
use fhe_math::rq::{Context, Poly, Representation};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

use super::{MODULUS_BITS, SLOTS, parameters};
use crate::{RideError, random};

/// Level 0 has both moduli, and level 1 the first alone.
pub const fn poly_bytes(level: usize) -> usize {
    SLOTS / 8 * (MODULUS_BITS[0] + if level == 0 { MODULUS_BITS[1] } else { 0 })
}

pub fn context(level: usize) -> &'static Arc<Context> {
    parameters().context_at_level(level).expect("there are two levels")
}

pub fn write(poly: &Poly, out: &mut Vec<u8>) {
    for (values, bits) in poly.coefficients().outer_iter().zip(MODULUS_BITS) {
        let (mut pending, mut count) = (0_u128, 0);
        for &value in values {
            pending |= u128::from(value) << count;
            count += bits;
            if count >= 64 {
                out.extend((pending as u64).to_le_bytes());
                (pending, count) = (pending >> 64, count - 64);
            }
        }
    }
}

/// Reads exactly [`poly_bytes`] bytes.
pub fn read(bytes: &[u8], level: usize) -> Result<Poly, RideError> {
    let mut words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
    let mut values = Vec::with_capacity(2 * SLOTS);
    for (&modulus, bits) in context(level).moduli().iter().zip(MODULUS_BITS) {
        let (mut pending, mut count) = (0_u128, 0);
        for _ in 0..SLOTS {
            if count < bits {
                pending |= u128::from(words.next().unwrap_or(u64::MAX)) << count;
                count += 64;
            }
            let value = pending as u64 & ((1 << bits) - 1);
            if value >= modulus {
                return Err(RideError::Encoding("a ciphertext holds a value over its modulus"));
            }
            values.push(value);
            (pending, count) = (pending >> bits, count - bits);
        }
    }
    Ok(from_values(values, level))
}

/// Reads two or three whole polynomials.
pub fn read_ciphertext(bytes: &[u8], level: usize) -> Result<Ciphertext, RideError> {
    let polys = bytes.chunks(poly_bytes(level)).map(|poly| read(poly, level));
    Ok(ciphertext(polys.collect::<Result<_, _>>()?))
}

pub fn ciphertext(polys: Vec<Poly>) -> Ciphertext {
    Ciphertext::new(polys, parameters()).expect("two or more transforms at one level")
}

/// The uniform polynomial that a seed stands for.
pub fn expand(seed: &[u8; 32]) -> Poly {
    let stream = &mut ChaCha20Rng::from_seed(*seed);
    let moduli = context(0).moduli().iter().flat_map(|&modulus| [modulus; SLOTS]);
    from_values(moduli.map(|modulus| random::below(modulus, stream)).collect(), 0)
}

fn from_values(values: Vec<u64>, level: usize) -> Poly {
    Poly::try_convert_from(values, context(level), false, Representation::Ntt)
        .expect("there is a value for each slot and modulus")
}
