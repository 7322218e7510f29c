//! `table` mode: exponential ElGamal on ristretto255.
//!
//! The rider sends X = x·G and, for each cell j, C_j = (k_j·G, (k_j·x + v_j)·G), where v_j is the
//! road distance from that cell to her. A driver returns C_j + (ρ·G, ρ·X) for her own cell. Replies
//! are never added together, so a bad one harms only itself.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use blindtab_group::codec::{self, Reader};
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::traits::{Identity, IsIdentity};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::{CryptoRng, SeedableRng};
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::RideError;
use crate::map::TABLE_VALUES;

pub const ENTRY_BYTES: usize = 64;
pub type Entry = [u8; ENTRY_BYTES];

/// The encoding of 2·v·G, for each v. Doubled points are encoded in bulk with one inversion.
static DOUBLES: LazyLock<BTreeMap<[u8; 32], u16>> = LazyLock::new(|| {
    let next = |point: &RistrettoPoint| Some(point + RISTRETTO_BASEPOINT_POINT);
    let multiples = std::iter::successors(Some(RistrettoPoint::identity()), next);
    let points: Vec<_> = multiples.take(TABLE_VALUES.into()).collect();
    encode_doubles(&points).zip(0..).collect()
});

/// The rider's x and every k_j, all drawn from one seed so that her saved state is small.
pub struct Key<'a> {
    seed: &'a [u8; 32],
    x: Zeroizing<Scalar>,
}

impl<'a> Key<'a> {
    pub fn new(seed: &'a [u8; 32]) -> Self {
        Self { seed, x: scalar_at(seed, 0) }
    }

    /// Appends X, and C_j for each cell of the area.
    pub fn write_table(&self, area: &[u32], values: &[u16], out: &mut Vec<u8>) {
        let mut halves = vec![half_times_base(&self.x)];
        for &cell in area {
            halves.extend(self.half_entry(cell, values[cell as usize], &Scalar::ZERO));
        }
        out.extend(encode_doubles(&halves).flatten());
    }

    /// The value in each reply, or `None` where it holds no distance.
    pub fn decrypt(&self, replies: &[Entry]) -> Vec<Option<u16>> {
        let plain = |reply| decode(reply).map(|[a, b]| b - *self.x * a);
        let points: Vec<_> = replies.iter().map(plain).collect();
        let mut encodings = encode_doubles(points.iter().flatten());
        points
            .iter()
            .map(|point| point.and_then(|_| DOUBLES.get(&encodings.next()?).copied()))
            .collect()
    }

    /// Whether `reply` is the entry of this cell, shifted by this ρ.
    pub fn opens(&self, reply: &Entry, cell: u32, value: u16, rho: &Scalar) -> bool {
        let expected: Vec<_> = encode_doubles(&self.half_entry(cell, value, rho)).collect();
        expected.as_flattened().ct_eq(reply).into()
    }

    /// Half of C_j + (ρ·G, ρ·X). Knowing x, the rider needs only multiples of G.
    fn half_entry(&self, cell: u32, value: u16, rho: &Scalar) -> [RistrettoPoint; 2] {
        let k = Zeroizing::new(*scalar_at(self.seed, 1 + u128::from(cell)) + rho);
        let masked = Zeroizing::new(*k * *self.x + Scalar::from(value));
        [half_times_base(&k), half_times_base(&masked)]
    }
}

/// The driver's reply for `cell`, and her ρ. She reads every entry, so that neither the time taken
/// nor the memory touched depends on her cell.
pub fn reply(
    body: &[u8],
    area: &[u32],
    cell: u32,
    rng: &mut impl CryptoRng,
) -> Result<(Entry, Zeroizing<Scalar>), RideError> {
    let mut reader = Reader::new("the table", body);
    let key = reader.point("the rider's key")?;
    if key.is_identity() {
        return Err(RideError::Encoding("the rider's key is zero"));
    }
    let mut own = Zeroizing::new([0; ENTRY_BYTES / 8]);
    for (entry, other) in reader.arrays::<ENTRY_BYTES>(area.len())?.iter().zip(area) {
        let is_own = other.ct_eq(&cell);
        for (word, bytes) in own.iter_mut().zip(entry.as_chunks().0) {
            word.conditional_assign(&u64::from_le_bytes(*bytes), is_own);
        }
    }
    let own = Zeroizing::new(own.map(u64::to_le_bytes));

    // To refuse a malformed entry would tell the operator which cell she is in. She sends a reply
    // that holds no distance, and looks like any other.
    let filler = [RistrettoPoint::identity(), RistrettoPoint::random(rng)];
    let [a, b] = decode(codec::array("an entry", own.as_flattened())?).unwrap_or(filler);
    let rho = Zeroizing::new(Scalar::random(rng));
    let shifted = [a + RistrettoPoint::mul_base(&rho), b + *rho * key];
    let bytes = shifted.map(|point| point.compress().to_bytes());
    Ok((*codec::array("a reply", bytes.as_flattened())?, rho))
}

fn decode(entry: &Entry) -> Option<[RistrettoPoint; 2]> {
    let halves = entry.as_chunks().0;
    let [a, b] = [0, 1].map(|at| codec::point("an entry", &halves[at]).ok());
    Some([a?, b?])
}

/// Block `index` of the seed's ChaCha20 stream, reduced.
fn scalar_at(seed: &[u8; 32], index: u128) -> Zeroizing<Scalar> {
    let mut stream = ChaCha20Rng::from_seed(*seed);
    stream.set_word_pos(16 * index);
    Zeroizing::new(Scalar::random(&mut stream))
}

fn half_times_base(scalar: &Scalar) -> RistrettoPoint {
    RistrettoPoint::mul_base(&Zeroizing::new(scalar.div_by_2()))
}

fn encode_doubles<'a>(
    points: impl IntoIterator<Item = &'a RistrettoPoint>,
) -> impl Iterator<Item = [u8; 32]> {
    RistrettoPoint::double_and_compress_batch(points).into_iter().map(|point| point.to_bytes())
}
