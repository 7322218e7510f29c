//! Opening an answer.

use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use super::{NO_CHOICE, Private, Secret, check_choices, private_poly};
use crate::lanes::slot_table;
use crate::ring::{Factor, N, NARROW, PLAIN, Q0, Q1};
use crate::wire::{ANSWER_BITS, MASK_BITS, SYMBOL_BITS, pack, unpack};
use crate::xof::{SEED_BYTES, whiten};
use crate::{Params, PirError};

/// Opens an answer, given all groups' seeds and masks end to end. Returns each shard's chosen
/// record with its padding, or `None` if none was chosen or a symbol is out of range.
///
/// A server can spoil any record. The caller must check that the padding is zero and that the hash
/// is the catalog's, and must send nothing that depends on the outcome.
pub fn decode(
    params: &Params,
    secret: &Secret,
    choices: &[i32],
    seeds: &[u8],
    masks: &[u8],
    answer: &[u8],
) -> Result<Vec<Option<Vec<u8>>>, PirError> {
    check_choices(params, choices)?;
    PirError::check_length("seeds", seeds, params.groups() * SEED_BYTES)?;
    PirError::check_length("masks", masks, params.groups() * params.mask_bytes())?;
    PirError::check_length("answer", answer, params.answer_bytes())?;

    let (h, lanes) = (params.lane_size(), params.shards_per_group());
    let piece_bytes = h * SYMBOL_BITS / 8;
    let slots = slot_table(params);
    let mut decryptor = Decryptor::new(secret);
    let (mut symbols, mut spare) = (private_poly(), private_poly());
    let (symbols, spare) = (&mut symbols[..h], &mut spare[..h]);
    let mut records = vec![vec![0; params.record_bytes()]; params.shards()];
    let mut overflows = Zeroizing::new(vec![0; params.shards()]);

    let outputs = masks.chunks(N * MASK_BITS / 8).zip(answer.chunks(N * ANSWER_BITS / 8));
    for (output, (mask, answer)) in outputs.enumerate() {
        let (group, c) = (output / params.outputs(), output % params.outputs());
        let plaintext = decryptor.decrypt(mask, answer);
        for (shard, lane) in (group * lanes..).zip(slots.chunks(h)) {
            // For the choice x, symbol c·h + u is at position x - u.
            for (u, symbol) in symbols.iter_mut().enumerate() {
                *symbol = plaintext[usize::from(lane[u.wrapping_neg() & (h - 1)])];
            }
            rotate_right_obliviously(symbols, spare, choices[shard] as u32);
            overflows[shard] |= symbols.iter().fold(0, |all, symbol| all | symbol) >> SYMBOL_BITS;
            pack::<SYMBOL_BITS>(symbols, &mut records[shard][c * piece_bytes..]);
        }
    }

    let finish = |(shard, mut record): (usize, Vec<u8>)| {
        let seed = &seeds[shard / lanes * SEED_BYTES..][..SEED_BYTES];
        whiten(&mut record, shard % lanes, choices[shard] as usize, seed);
        ((choices[shard] != NO_CHOICE) & (overflows[shard] == 0)).then_some(record)
    };
    Ok(records.into_iter().enumerate().map(finish).collect())
}

/// A barrel shifter: every stage runs, and a bit of `amount` selects whether it takes effect.
fn rotate_right_obliviously(values: &mut [u32], spare: &mut [u32], amount: u32) {
    for stage in 0..values.len().ilog2() {
        let (head, tail) = values.split_at(values.len() - (1 << stage));
        spare[..tail.len()].copy_from_slice(tail);
        spare[tail.len()..].copy_from_slice(head);
        let take = Choice::from((amount >> stage & 1) as u8);
        for (value, rotated) in values.iter_mut().zip(&*spare) {
            value.conditional_assign(rotated, take);
        }
    }
}

struct Decryptor {
    /// In NTT form, for each factor of `q`.
    s: [Private<u32>; 2],
    mask_times_s: [Private<u32>; 2],
    plaintext: Private<u32>,
    public: Vec<u32>,
}

impl Decryptor {
    fn new(secret: &Secret) -> Self {
        Self {
            s: NARROW.map(|prime| secret.transformed(prime)),
            mask_times_s: [private_poly(), private_poly()],
            plaintext: private_poly(),
            public: vec![0; N],
        }
    }

    /// The NTT form of `round(p·w / 2^33)`, where `w = 2^8·answer + mask·s mod 2^33`.
    fn decrypt(&mut self, mask: &[u8], answer: &[u8]) -> &[u32] {
        const OVER_Q0: Factor = Q1.factor(Q1.reciprocal(Q0.value));

        for ((prime, s), product) in NARROW.into_iter().zip(&self.s).zip(&mut self.mask_times_s) {
            // The primes are just below 2^30, so this leaves less than twice the prime.
            let reduce =
                |x: u64| prime.sub((x - (x >> 30) * u64::from(prime.value)) as u32, prime.value);
            unpack::<MASK_BITS, _>(mask, &mut self.public, reduce);
            prime.forward(&mut self.public);
            product.fill(0);
            prime.mul_add(product, &self.public, s);
            prime.inverse(product);
        }

        unpack::<ANSWER_BITS, _>(answer, &mut self.public, |x| x as u32);
        let products = self.mask_times_s[0].iter().zip(self.mask_times_s[1].iter());
        for ((plain, &b), (&x0, &x1)) in self.plaintext.iter_mut().zip(&self.public).zip(products) {
            // |mask·s| < 2^45 is far below q / 2, so its two residues give it as an integer.
            let high = Q1.centre(Q1.sub(Q1.mul(x1, OVER_Q0), Q1.mul(x0, OVER_Q0)));
            let product = i64::from(x0) + i64::from(high) * i64::from(Q0.value);
            let w =
                (product + (i64::from(b) << (MASK_BITS - ANSWER_BITS))) as u64 % (1 << MASK_BITS);
            let rounded = (w * u64::from(PLAIN.value) + (1 << (MASK_BITS - 1))) >> MASK_BITS;
            *plain = PLAIN.sub(rounded as u32, PLAIN.value);
        }
        PLAIN.forward(&mut self.plaintext);
        &self.plaintext
    }
}
