//! Tests of decoding through the crate's public interface. They count steps, never time.
#![allow(clippy::unwrap_used)]

mod boxes;
mod corrupt;
mod kangaroos;

use std::sync::LazyLock;

use blindtab_dlog::{Batch, Decoder, Field};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

const MAX_BATCH: u32 = 1 << 14;
/// The layout `full` with three trustees' noise.
const NOISED: [Field; 3] = [
    Field { radix: 50_497, headroom: 672, cap: 3 },
    Field { radix: 17_729, headroom: 672, cap: 1 },
    Field { radix: 16_721, headroom: 168, cap: 1 },
];
/// The same without noise.
const EXACT: [Field; 3] = [
    Field { radix: 49_153, headroom: 0, cap: 3 },
    Field { radix: 16_385, headroom: 0, cap: 1 },
    Field { radix: 16_385, headroom: 0, cap: 1 },
];

/// Tests of full batches share it, so that the largest table is built once.
static LARGE: LazyLock<Decoder> = LazyLock::new(|| Decoder::new(&NOISED));

fn batch(ballots: u32) -> Batch {
    Batch { ballots, values_per_ballot: 3 * 32 }
}

fn pack(fields: &[Field], digits: &[i64]) -> i64 {
    fields.iter().zip(digits).rev().fold(0, |high, (field, digit)| digit + field.radix * high)
}

/// By dalek alone, so that the crate's own multiplication is under test too.
fn points(logs: &[i64]) -> Vec<RistrettoPoint> {
    let point = |log: &i64| {
        let point = RistrettoPoint::mul_base(&Scalar::from(log.unsigned_abs()));
        if *log < 0 { -point } else { point }
    };
    logs.iter().map(point).collect()
}

fn rng(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

fn between(low: i64, high: i64, rng: &mut impl Rng) -> i64 {
    low + (rng.next_u64() % (high - low + 1) as u64) as i64
}
