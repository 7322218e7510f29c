//! Everything in a ballot that does not depend on its entries, in short independent slices.
//!
//! Key slices hold r·P_{s,i}. Mask slices hold a share of W, and M_l = μ_l·h_l, so that sealing
//! only adds: U = Σ (b_l ? g_l − M_l : M_l) + r_U·H.
//! Each slice ends in a checksum keyed by the secret. Sealing with a pad that storage had zeroed,
//! say, would otherwise send the entries in the clear.

use std::ops::Range;

use blindtab_group::codec::{self, Reader};
use blindtab_group::sha256;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::bases::{self, BITS_PER_SLICE, KEYS_PER_SLICE};
use crate::proof::shape::{ENTRIES, Shape};
use crate::proof::{number, wire};
use crate::{BallotError, Rules};

const VERSION: u8 = 1;

/// The seed of one ballot's r and masks. **Two ballots from one secret reveal their entries**, so
/// sealing consumes it, and a store must erase its copy as it saves the ballot.
pub struct PadSecret(Zeroizing<[u8; 32]>);

/// Which keys or bits a slice covers.
enum Slice {
    Keys(Range<usize>),
    Bits(Range<usize>),
}

/// A pad whose checksums hold.
pub(super) struct Pad {
    /// r·P_{s,i}.
    pub blinds: Zeroizing<Vec<[u8; 32]>>,
    /// M_l.
    pub masked: Zeroizing<Vec<RistrettoPoint>>,
    /// W without r_W·H.
    pub w: Zeroizing<RistrettoPoint>,
}

impl Slice {
    fn all(rules: &Rules) -> impl Iterator<Item = Self> {
        let cut = |total: usize, size| {
            (0..total).step_by(size).map(move |start| start..total.min(start + size))
        };
        let keys = cut(rules.ciphertexts(), KEYS_PER_SLICE).map(Self::Keys);
        keys.chain(cut(Shape::of(rules).bits, BITS_PER_SLICE).map(Self::Bits))
    }

    fn points(&self) -> usize {
        match self {
            Self::Keys(range) => range.len(),
            Self::Bits(range) => range.len() + 1,
        }
    }
}

impl Rules {
    /// How many slices make a pad.
    pub fn pad_slices(&self) -> usize {
        Slice::all(self).count()
    }
}

impl PadSecret {
    /// Draws a new secret.
    pub fn generate(rng: &mut impl CryptoRng) -> Self {
        let mut seed = Zeroizing::new([0; 32]);
        rng.fill_bytes(&mut *seed);
        Self(seed)
    }

    /// Reads a stored secret.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BallotError> {
        let mut reader = Reader::exact("pad secret", bytes, 33)?;
        reader.version(VERSION)?;
        Ok(Self(Zeroizing::new(*reader.array()?)))
    }

    /// The bytes to store: a version, then the seed.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new([&[VERSION][..], &*self.0].concat())
    }

    /// One slice of the pad. Slices may be made in any order, at any time; the pad is all of them,
    /// joined in order of index. It is as secret as the entries.
    pub fn slice(&self, rules: &Rules, keys: &[u8], index: usize) -> Result<Vec<u8>, BallotError> {
        let keys = wire::keys(rules, keys)?;
        let slice = Slice::all(rules).nth(index).ok_or(BallotError::Pad("no such slice"))?;
        let points = Zeroizing::new(match &slice {
            Slice::Keys(range) => blinds(&self.r(rules), keys, range.clone())?,
            Slice::Bits(range) => mask_points(&self.masks(rules), range.clone()),
        });
        let checksum = self.checksum(rules, keys, &slice, &points);
        Ok([points.as_flattened(), &checksum].concat())
    }

    pub(super) fn open(
        &self,
        rules: &Rules,
        keys: &[[u8; 32]],
        bytes: &[u8],
    ) -> Result<Pad, BallotError> {
        let length = Slice::all(rules).map(|slice| 32 * (slice.points() + 1)).sum();
        let mut reader = Reader::exact("pad", bytes, length)?;
        // The vectors never grow, so they leave no copy behind.
        let mut pad = Pad {
            blinds: Vec::with_capacity(keys.len()).into(),
            masked: Vec::with_capacity(Shape::of(rules).bits).into(),
            w: Zeroizing::default(),
        };
        for slice in Slice::all(rules) {
            let points = reader.arrays(slice.points())?;
            let checksum = self.checksum(rules, keys, &slice, points);
            if !bool::from(checksum.ct_eq(reader.bytes(32)?)) {
                return Err(BallotError::Pad(
                    "it is damaged, or from other keys or another secret",
                ));
            }
            if let Slice::Keys(_) = slice {
                pad.blinds.extend_from_slice(points);
                continue;
            }
            let (share, masked) = points.split_last().expect("a mask slice ends in its share of W");
            *pad.w += codec::point("a point of the pad", share)?;
            for bytes in masked {
                pad.masked.push(codec::point("a point of the pad", bytes)?);
            }
        }
        Ok(pad)
    }

    /// The one r that all N ciphertexts share.
    pub(super) fn r(&self, rules: &Rules) -> Zeroizing<Scalar> {
        Zeroizing::new(self.expander(rules).challenge_scalar("r"))
    }

    /// μ_l: uniform, except that num(μ\[gap_j\]) = num(μ\[w_j\]) − num(μ\[w_{j−1}\]).
    pub(super) fn masks(&self, rules: &Rules) -> Zeroizing<Vec<Scalar>> {
        let shape = Shape::of(rules);
        let mut uniform = Zeroizing::new(vec![[0; 64]; shape.bits]);
        self.expander(rules).challenge_bytes("masks", uniform.as_flattened_mut());
        let mut masks: Zeroizing<Vec<_>> =
            Zeroizing::new(uniform.iter().map(Scalar::from_bytes_mod_order_wide).collect());
        for j in 1..ENTRIES {
            let [current, previous, gap] =
                [shape.index(j), shape.index(j - 1), shape.gap(j)].map(|bits| number(&masks[bits]));
            masks[shape.gap(j).start] += current - previous - gap;
        }
        masks
    }

    fn checksum(
        &self,
        rules: &Rules,
        keys: &[[u8; 32]],
        slice: &Slice,
        points: &[[u8; 32]],
    ) -> [u8; 32] {
        let mut transcript = self.expander(rules);
        match slice {
            Slice::Keys(range) => transcript
                .append_u64("first key", range.start as u64)
                .append("keys", &sha256(keys[range.clone()].as_flattened())),
            Slice::Bits(range) => transcript.append_u64("first bit", range.start as u64),
        };
        let mut checksum = [0; 32];
        transcript
            .append("points", &sha256(points.as_flattened()))
            .challenge_bytes("checksum", &mut checksum);
        checksum
    }

    /// Merlin as a pseudorandom function of the seed. It zeroes its state on drop.
    fn expander(&self, rules: &Rules) -> Transcript {
        let mut transcript = Transcript::new("blindtab/pad/v1");
        transcript.append("seed", &*self.0).append("rules", &rules.to_bytes());
        transcript
    }
}

/// r·P for each key in `range`.
fn blinds(
    r: &Scalar,
    keys: &[[u8; 32]],
    range: Range<usize>,
) -> Result<Vec<[u8; 32]>, BallotError> {
    if keys[range.clone()].contains(&[0; 32]) {
        return Err(BallotError::Pad("a key is the identity, which would hide nothing"));
    }
    let scalars = Zeroizing::new(vec![*r; range.len()]);
    Ok(bases::keys(keys, range)?.multiples(&scalars))
}

/// These bits' M_l, then their share of W.
fn mask_points(masks: &[Scalar], bits: Range<usize>) -> Vec<[u8; 32]> {
    let ([g, h], masks) = (bases::generators(bits.start / BITS_PER_SLICE), &masks[bits]);
    let squares = Zeroizing::new(masks.iter().map(|mask| mask * mask).collect::<Vec<_>>());
    let w = g.multiscalar_mul(masks) - h.multiscalar_mul(&squares);
    [&Zeroizing::new(h.multiples(masks))[..], &[w.compress().0]].concat()
}
