//! Making a request: two rotation keys, and one encrypted selection for each block.

use rand_core::CryptoRng;
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use super::secret::{self, Secret};
use super::{Private, check_choices, private_poly};
use crate::lanes::{BABY_STEPS, rotation, slot_table};
use crate::ring::{N, NARROW, PLAIN, Prime, Q0, Q1, SPECIAL, WIDE};
use crate::wire::{
    BABY_DIGITS, BABY_GADGET, GIANT_DIGITS, GIANT_GADGET, POLY_BYTES, RESIDUE_BITS, VERSION, pack,
};
use crate::xof::{Role, public_poly};
use crate::{Params, PirError};

/// Asks for record `choices[i]` of each shard `i`, or for none of it where that is -1. Returns the
/// request and the secret that opens its answer. To retry, send the same bytes again.
pub fn request(
    params: &Params,
    catalog_hash: &[u8],
    choices: &[i32],
    rng: &mut impl CryptoRng,
) -> Result<(Vec<u8>, Secret), PirError> {
    PirError::check_length("catalog hash", catalog_hash, 32)?;
    check_choices(params, choices)?;
    let secret = Secret::generate(rng);
    let body = encrypt_choices(params, choices, &secret, &mut || secret::error(rng));
    Ok(([&[VERSION], catalog_hash, &body].concat(), secret))
}

/// A request without its header.
pub(crate) fn encrypt_choices(
    params: &Params,
    choices: &[i32],
    secret: &Secret,
    draw_error: &mut dyn FnMut() -> Private<i32>,
) -> Vec<u8> {
    let mut encryptor = Encryptor { s: WIDE.map(|prime| secret.transformed(prime)), draw_error };
    let mut body = Vec::with_capacity(params.request_bytes());

    for (role, positions, gadget, digits, primes) in [
        (Role::BabyKey, 1, BABY_GADGET, BABY_DIGITS, &WIDE[..]),
        (Role::GiantKey, BABY_STEPS, GIANT_GADGET, GIANT_DIGITS, &NARROW),
    ] {
        let rotated = secret.rotated(rotation(params, positions));
        for j in 0..digits {
            let weight = |prime: Prime| prime.power(2, gadget.dropped + gadget.width * j as u32);
            for b in encryptor.encrypt(role, j, primes, &rotated, weight) {
                append(&mut body, &b);
            }
        }
    }

    let slots = slot_table(params);
    for block in 0..params.blocks() {
        // With r = Q·μ mod p centred, round(Q·μ / p) = (Q·μ - r) / p, which is -r / p modulo Q.
        let r = selection_times_q(params, &slots, choices, block);
        let weight = |prime: Prime| prime.value - prime.reciprocal(PLAIN.value);
        let b = encryptor.encrypt(Role::Query, block, &WIDE, &r, weight);
        for (prime, residues) in NARROW.into_iter().zip(&b) {
            append(&mut body, &divide_by_special(prime, residues, &b[NARROW.len()]));
        }
    }
    body
}

struct Encryptor<'a> {
    /// In NTT form, for each prime.
    s: [Private<u32>; WIDE.len()],
    draw_error: &'a mut dyn FnMut() -> Private<i32>,
}

impl Encryptor<'_> {
    /// The coefficients of `-a·s + e + weight·message` modulo each prime, with a fresh `e`.
    fn encrypt(
        &mut self,
        role: Role,
        i: usize,
        primes: &[Prime],
        message: &[i32],
        weight: impl Fn(Prime) -> u32,
    ) -> Vec<Private<u32>> {
        let error = (self.draw_error)();
        let mut a = vec![0; N];
        let modulo = |(&prime, s): (&Prime, &Private<u32>)| {
            public_poly(role, i, prime, &mut a);
            let mut b = private_poly();
            prime.mul_add(&mut b, &a, s);
            prime.inverse(&mut b);
            let weight = prime.factor(weight(prime));
            for ((b, &e), &m) in b.iter_mut().zip(error.iter()).zip(message) {
                *b = prime.sub(prime.add(prime.lift(e), prime.mul(prime.lift(m), weight)), *b);
            }
            b
        };
        primes.iter().zip(&self.s).map(modulo).collect()
    }
}

/// The centred coefficients of `Q·μ mod p`, where `μ` has 1 in the block's chosen slots.
fn selection_times_q(
    params: &Params,
    slots: &[u16],
    choices: &[i32],
    block: usize,
) -> Private<i32> {
    const Q_MOD_P: u32 = PLAIN.product(PLAIN.product(Q0.value, Q1.value), SPECIAL.value);
    let (h, per_group) = (params.lane_size(), params.blocks_per_group());
    let choices = &choices[block / per_group * params.shards_per_group()..];
    let first_index = (block % per_group * h) as i32;

    let mut poly = private_poly();
    for (lane, choice) in slots.chunks(h).zip(choices) {
        for (index, &slot) in (first_index..).zip(lane) {
            poly[usize::from(slot)] = u32::conditional_select(&0, &Q_MOD_P, index.ct_eq(choice));
        }
    }
    PLAIN.inverse(&mut poly);
    Zeroizing::new(poly.iter().map(|&coefficient| PLAIN.centre(coefficient)).collect())
}

/// `round(x / P) = (x - (x mod P centred)) / P`, modulo one factor of `q`.
fn divide_by_special(prime: Prime, x: &[u32], x_mod_special: &[u32]) -> Vec<u32> {
    let reciprocal = prime.factor(prime.reciprocal(SPECIAL.value));
    x.iter()
        .zip(x_mod_special)
        .map(|(&x, &rest)| prime.mul(prime.sub(x, prime.lift(SPECIAL.centre(rest))), reciprocal))
        .collect()
}

fn append(body: &mut Vec<u8>, poly: &[u32]) {
    let start = body.len();
    body.resize(start + POLY_BYTES, 0);
    pack::<RESIDUE_BITS>(poly, &mut body[start..]);
}
