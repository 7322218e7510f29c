//! ORide's S1, S2 and S3, on the BFV scheme of the `fhe` crate.
//!
//! A plaintext's slots are split into groups of k, the length of a position's vector. The rider
//! repeats her vector r in every group. A driver puts hers, d, in the group of her seat: one
//! ciphertext, where the paper has one for each coordinate. The operator adds up the drivers,
//! subtracts the rider, squares, and adds values that sum to zero within each group. So a group's
//! sum is ‖d − r‖², and its slots alone are random.
//!
//! A group with no driver must sum to ‖r‖². Drivers do not know which groups those are, so a reply
//! that spoils a share f of the groups is missed with probability about (1 − f)³² or less. The
//! paper's masks do not give this: they confine a plaintext, but not a malformed ciphertext.
//!
//! The modulus has no room for noise flooding, so a result may tell the rider more than the sums.
//! It cannot tell her more than the cells.

mod wire;

use std::sync::{Arc, LazyLock};

use blindtab_group::codec::Reader;
use fhe::bfv::{BfvParameters, BfvParametersBuilder, Ciphertext, Encoding, Plaintext, SecretKey};
use fhe_math::rq::{Poly, Representation};
use fhe_traits::{FheDecoder, FheDecrypter, FheEncoder};
use rand_chacha::ChaCha20Rng;
use rand_chacha_fhe::ChaCha20Rng as NoiseRng;
use rand_chacha_fhe::rand_core::SeedableRng as _;
use rand_core::{CryptoRng, SeedableRng};
use zeroize::Zeroizing;

use crate::{RideError, random};

/// The ring's degree, and the number of slots.
pub const SLOTS: usize = 4096;
/// Slots hold numbers modulo this.
pub const PLAIN_MODULUS: u64 = 1_032_193;
/// At least this many groups of each batch have no driver.
pub const EMPTY_GROUPS: usize = 32;
/// 109 bits in all, as in the crate's own 128-bit set for this degree.
const MODULUS_BITS: [usize; 2] = [54, 55];
const VARIANCE: usize = 10;

/// A public key or the rider's ciphertext: a seed for one polynomial, and the other.
pub const SEEDED_BYTES: usize = 32 + wire::poly_bytes(0);
pub const REPLY_BYTES: usize = 2 * wire::poly_bytes(0);
pub const RESULT_BYTES: usize = 3 * wire::poly_bytes(1);

/// The parameters of S1, S2 and S3. `fhe` compares them by address, so there is one copy.
pub fn parameters() -> &'static Arc<BfvParameters> {
    static PARAMETERS: LazyLock<Arc<BfvParameters>> = LazyLock::new(|| {
        (BfvParametersBuilder::new().set_degree(SLOTS).set_plaintext_modulus(PLAIN_MODULUS))
            .set_moduli_sizes(&MODULUS_BITS)
            .set_variance(VARIANCE)
            .build_arc()
            .expect("the constants are valid")
    });
    &PARAMETERS
}

/// Appends the rider's public key, which is an encryption of zero, and her encrypted vector.
///
/// The crate's own secret-key encryption takes a seed from a generator that the caller cannot
/// supply, so this forms (e − a·s, a) from its ring operations.
pub fn ask(seed: &[u8; 32], vector: &[i64], rng: &mut impl CryptoRng, out: &mut Vec<u8>) {
    // `SecretKey::random` draws the same polynomial from this seed.
    let secret = small(&mut NoiseRng::from_seed(*seed));
    let noise = &mut NoiseRng::from_seed(*random::seed(rng));
    let repeated = Zeroizing::new(residues(vector).repeat(SLOTS / vector.len()));
    for slots in [&[0][..], &repeated] {
        let public_seed = random::seed(rng);
        let a = wire::expand(&public_seed);
        let b = &*small(noise) - &*Zeroizing::new(&a * &*secret);
        let ciphertext = wire::ciphertext(vec![b, a]) + &encode(slots);
        out.extend(*public_seed);
        wire::write(&ciphertext[0], out);
    }
}

/// Appends (b·u + e₁ + Δ·m, a·u + e₂), where m has the driver's vector in the group of her seat.
pub fn reply(
    body: &[u8],
    vector: &[i64],
    seat: u32,
    rng: &mut impl CryptoRng,
    out: &mut Vec<u8>,
) -> Result<(), RideError> {
    let mut zero = read_seeded(body)?;
    let noise = &mut NoiseRng::from_seed(*random::seed(rng));
    let u = small(noise);
    for poly in zero.iter_mut() {
        *poly *= &*u;
        *poly += &*small(noise);
    }
    let ciphertext = zero + &in_group(seat, &residues(vector));
    ciphertext.iter().for_each(|poly| wire::write(poly, out));
    Ok(())
}

/// The operator's side of one request.
pub struct Evaluator {
    rider: Ciphertext,
    dimensions: usize,
}

impl Evaluator {
    pub fn new(body: &[u8], dimensions: usize) -> Result<Self, RideError> {
        read_seeded(body)?;
        Ok(Self { rider: read_seeded(&body[SEEDED_BYTES..])?, dimensions })
    }

    /// Reads [`REPLY_BYTES`] bytes.
    pub fn read_reply(bytes: &[u8]) -> Result<Ciphertext, RideError> {
        wire::read_ciphertext(bytes, 0)
    }

    /// Zeroes every slot outside the group of this seat.
    pub fn mask(&self, reply: Ciphertext, seat: u32) -> Ciphertext {
        reply * &in_group(seat, &vec![1; self.dimensions])
    }

    /// Appends the result for a sum of replies.
    pub fn finish(&self, sum: Ciphertext, rng: &mut impl CryptoRng, out: &mut Vec<u8>) {
        let stream = &mut ChaCha20Rng::from_seed(*random::seed(rng));
        let mut blinding = Zeroizing::new(vec![0; SLOTS]);
        for group in blinding.chunks_exact_mut(self.dimensions) {
            group[1..].fill_with(|| random::below(PLAIN_MODULUS, stream));
            group[0] = (PLAIN_MODULUS - group.iter().sum::<u64>() % PLAIN_MODULUS) % PLAIN_MODULUS;
        }
        let difference = sum - &self.rider;
        let mut result = &difference * &difference + &encode(&blinding);
        result.switch_down().expect("level 0 has a level below it");
        result.iter().for_each(|poly| wire::write(poly, out));
    }
}

/// The rider's side of an answer.
pub struct Decryptor {
    key: SecretKey,
    dimensions: usize,
    empty_sum: u64,
}

impl Decryptor {
    pub fn new(seed: &[u8; 32], vector: &[i64]) -> Self {
        let key = SecretKey::random(parameters(), &mut NoiseRng::from_seed(*seed));
        let empty_sum = residues(vector).iter().map(|r| r * r).sum::<u64>() % PLAIN_MODULUS;
        Self { key, dimensions: vector.len(), empty_sum }
    }

    /// The squared distance at each seat, or `None` if a group without a seat was spoiled.
    pub fn distances(
        &self,
        result: &[u8; RESULT_BYTES],
        seats: &[u32],
    ) -> Result<Option<Vec<u32>>, RideError> {
        let slots = (self.key.try_decrypt(&wire::read_ciphertext(result, 1)?))
            .and_then(|plain| Vec::<u64>::try_decode(&plain, Encoding::simd_at_level(1)))
            .map_err(|_| RideError::Encoding("the result cannot be decrypted"))?;
        let mut sums: Vec<_> = (slots.chunks_exact(self.dimensions))
            .map(|group| group.iter().sum::<u64>() % PLAIN_MODULUS)
            .collect();
        let take = |&seat: &u32| {
            std::mem::replace(&mut sums[group_of(seat, self.dimensions)], self.empty_sum) as u32
        };
        let distances = seats.iter().map(take).collect();
        Ok(sums.iter().all(|&sum| sum == self.empty_sum).then_some(distances))
    }
}

/// Seats are numbered through the groups of one batch, then those of the next.
pub fn batch_of(seat: u32, dimensions: usize) -> u32 {
    seat / (SLOTS / dimensions) as u32
}

/// How many drivers fit in one batch.
pub fn batch_size(dimensions: usize) -> usize {
    SLOTS / dimensions - EMPTY_GROUPS
}

fn group_of(seat: u32, dimensions: usize) -> usize {
    seat as usize % (SLOTS / dimensions)
}

fn in_group(seat: u32, values: &[u64]) -> Plaintext {
    let mut slots = Zeroizing::new(vec![0; SLOTS]);
    slots[group_of(seat, values.len()) * values.len()..][..values.len()].copy_from_slice(values);
    encode(&slots)
}

fn residues(vector: &[i64]) -> Zeroizing<Vec<u64>> {
    Zeroizing::new(vector.iter().map(|at| at.rem_euclid(PLAIN_MODULUS as i64) as u64).collect())
}

fn encode(slots: &[u64]) -> Plaintext {
    Plaintext::try_encode(slots, Encoding::simd(), parameters()).expect("the slots fit")
}

fn small(rng: &mut NoiseRng) -> Zeroizing<Poly> {
    let poly = Poly::small(wire::context(0), Representation::Ntt, VARIANCE, rng);
    Zeroizing::new(poly.expect("the variance is valid"))
}

fn read_seeded(bytes: &[u8]) -> Result<Ciphertext, RideError> {
    let mut reader = Reader::new("the request", bytes);
    let a = wire::expand(reader.array()?);
    Ok(wire::ciphertext(vec![wire::read(reader.bytes(wire::poly_bytes(0))?, 0)?, a]))
}
