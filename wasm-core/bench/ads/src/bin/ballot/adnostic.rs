//! The baseline of AdScale's own comparison, written plainly on dalek: each counter is an ElGamal
//! pair (A, B) = (r·G, r·P + b·G) with a proof that b is 0 or 1.

use std::hint::black_box;

use blindtab_group::codec::{DecodeError, Reader};
use blindtab_group::transcript::Transcript;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

/// A, B, and a challenge and a response for each of the two cases.
pub const COUNTER_BYTES: usize = 6 * 32;

pub struct Ballot {
    key: RistrettoPoint,
    counters: Vec<Vec<u8>>,
}

impl Ballot {
    pub fn new(counters: usize) -> Self {
        let rng = &mut ChaCha20Rng::seed_from_u64(0);
        let key = RistrettoPoint::random(rng);
        let forged = Self { key, counters: vec![encrypt(&key, 2, rng)] };
        assert!(!forged.verify_and_add(), "a counter of 2 must be refused");
        Self { key, counters: (0..counters).map(|i| encrypt(&key, i % 2, rng)).collect() }
    }

    pub fn verify_and_add(&self) -> bool {
        let mut sums = vec![[RistrettoPoint::default(); 2]; self.counters.len()];
        for (sum, counter) in sums.iter_mut().zip(&self.counters) {
            let Ok(Some([a, b])) = verify(&self.key, counter) else { return false };
            *sum = [sum[0] + a, sum[1] + b];
        }
        black_box(sums);
        true
    }
}

/// Proves the case `value % 2` and simulates the other.
fn encrypt(key: &RistrettoPoint, value: usize, rng: &mut ChaCha20Rng) -> Vec<u8> {
    let [r, nonce, other_challenge, other_response] = [(); 4].map(|()| Scalar::random(rng));
    let pair = [G * r, key * r + G * Scalar::from(value as u64)];
    let encoded = pair.map(|point| point.compress().0);
    let (real, other) = (value % 2, 1 - value % 2);

    let mut commitments = [[G * nonce, key * nonce]; 2];
    commitments[other] = commitments_of(key, &pair, other, [other_challenge, other_response]);
    let real_challenge = challenge(encoded.as_flattened(), &commitments) - other_challenge;
    let mut cases = [[other_challenge, other_response]; 2];
    cases[real] = [real_challenge, nonce + real_challenge * r];
    encoded.into_iter().chain(cases.as_flattened().iter().map(Scalar::to_bytes)).flatten().collect()
}

fn verify(key: &RistrettoPoint, bytes: &[u8]) -> Result<Option<[RistrettoPoint; 2]>, DecodeError> {
    let mut reader = Reader::exact("counter", bytes, COUNTER_BYTES)?;
    let pair = [reader.point("A")?, reader.point("B")?];
    let zero = [reader.scalar("e")?, reader.scalar("z")?];
    let one = [reader.scalar("e")?, reader.scalar("z")?];
    let commitments = [commitments_of(key, &pair, 0, zero), commitments_of(key, &pair, 1, one)];
    Ok((zero[0] + one[0] == challenge(&bytes[..64], &commitments)).then_some(pair))
}

/// z·G − e·A and z·P − e·(B − case·G).
fn commitments_of(
    key: &RistrettoPoint,
    [a, b]: &[RistrettoPoint; 2],
    case: usize,
    [e, z]: [Scalar; 2],
) -> [RistrettoPoint; 2] {
    let blind = if case == 1 { b - G } else { *b };
    [
        RistrettoPoint::vartime_double_scalar_mul_basepoint(&-e, a, &z),
        RistrettoPoint::vartime_multiscalar_mul([z, -e], [key, &blind]),
    ]
}

fn challenge(pair: &[u8], commitments: &[[RistrettoPoint; 2]; 2]) -> Scalar {
    let mut transcript = Transcript::new("adnostic");
    transcript.append("pair", pair);
    for point in commitments.as_flattened() {
        transcript.append_point("commitment", point);
    }
    transcript.challenge_scalar("e")
}
