//! Pippenger's multiscalar product, for public scalars.
//!
//! Each lane works on its own window of the scalars and owns its own buckets, so one point is
//! added to four buckets at once and lanes never collide.

use std::arch::x86_64::{
    _MM_HINT_T0, _mm_prefetch, _mm256_permute2x128_si256 as halves, _mm256_unpackhi_epi64 as odd,
    _mm256_unpacklo_epi64 as even,
};

use bytemuck::{must_cast, must_cast_mut, must_cast_ref};
use curve25519_dalek::RistrettoPoint;

use super::encoding::to_dalek;
use super::point::{Addend, Block, Point};
use crate::vector::simd::{Lanes, splat};
use crate::vector::threads;

/// One lane of a [`Block`], laid out by itself.
type Bucket = [Lanes; 5];

/// Scalars as signed digits of `width` bits. A pass handles four digits of each.
pub struct Digits {
    width: usize,
    passes: Vec<Vec<[i16; 4]>>,
}

impl Digits {
    /// `scalars` are low and high halves, and are below 2^`bits`.
    pub fn new(scalars: impl ExactSizeIterator<Item = [u128; 2]>, bits: usize) -> Self {
        let count = scalars.len();
        // In products, a pass pays about 8 for each point and 10 twice over for each bucket.
        let cost = |width: &usize| bits.div_ceil(4 * width) * (8 * count + (10 << width));
        let width = (2..=14).min_by_key(cost).expect("the range is not empty");
        let windows = 4 * bits.div_ceil(4 * width);
        let mut passes = vec![vec![[0; 4]; count]; windows / 4];
        for (i, [mut low, mut high]) in scalars.enumerate() {
            let mut carry = 0;
            for window in 0..windows {
                let digit = (low as i16 & ((1 << width) - 1)) + carry;
                (low, high) = (low >> width | high << (128 - width), high >> width);
                // The top digit keeps its carry, which costs buckets but saves a pass.
                carry = i16::from(window + 1 < windows && digit > 1 << (width - 1));
                passes[window / 4][i][window % 4] = digit - (carry << width);
            }
        }
        Self { width, passes }
    }
}

/// Σ scalar_i·point_{first + i}. The addends' Z must be 1.
#[target_feature(enable = "avx2")]
pub fn product(addends: &[Addend], first: usize, digits: &Digits) -> RistrettoPoint {
    let Digits { width, passes } = digits;
    let grain = if passes[0].len() < 1024 { passes.len() } else { 1 };
    let sums = threads::map(passes.len(), grain, |i| pass(addends, first, &passes[i]));
    let by_lane = sums.into_iter().rev().reduce(|high, sum| high.shifted(4 * width).plus(&sum));
    let by_lane = to_dalek(&by_lane.expect("there is at least one pass"));
    by_lane.iter().rev().fold(RistrettoPoint::default(), |high, sum| {
        (0..*width).fold(high, |point, _| point + point) + sum
    })
}

/// In each lane, Σ digit_i·point_{first + i}.
#[target_feature(enable = "avx2")]
fn pass(addends: &[Addend], first: usize, digits: &[[i16; 4]]) -> Point {
    let places = |digits: &[i16; 4]| digits.map(|digit| usize::from(digit.unsigned_abs()));
    let largest = digits.iter().flat_map(places).max().unwrap_or(0);
    // Bucket 0 takes the points whose digit is 0, and is never read out.
    let mut buckets = vec![[[splat(0); 5]; 4]; largest + 1];
    let identity = Point::IDENTITY.pack();
    for place in 0..=largest {
        scatter(&identity, &mut buckets, [place; 4]);
    }

    for (i, current) in digits.iter().enumerate() {
        for (lane, place) in places(digits.get(i + 1).unwrap_or(current)).into_iter().enumerate() {
            for line in buckets[place][lane].iter().step_by(2) {
                _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(line).cast());
            }
        }
        let addend = addends[(first + i) / 4].broadcast((first + i) % 4);
        let negate = must_cast(current.map(|digit| i64::from(digit >> 15)));
        let bucket = Point::unpack(&gather(&buckets, places(current)));
        let sum = bucket.plus_addend(&addend, &bucket.z, negate);
        scatter(&sum.pack(), &mut buckets, places(current));
    }

    // Σ k·bucket_k is the sum of the running sums from the top.
    let (mut running, mut total) = (Point::IDENTITY, Point::IDENTITY);
    for place in (1..=largest).rev() {
        running = running.plus(&Point::unpack(&gather(&buckets, [place; 4])));
        total = total.plus(&running);
    }
    total
}

#[inline]
#[target_feature(enable = "avx2")]
fn gather(buckets: &[[Bucket; 4]], [a, b, c, d]: [usize; 4]) -> Block {
    let (a, b, c, d) = (&buckets[a][0], &buckets[b][1], &buckets[c][2], &buckets[d][3]);
    let mut block = [[splat(0); 5]; 4];
    for (i, words) in must_cast_mut::<_, [[Lanes; 4]; 5]>(&mut block).iter_mut().enumerate() {
        *words = transposed([a[i], b[i], c[i], d[i]]);
    }
    block
}

#[inline]
#[target_feature(enable = "avx2")]
fn scatter(block: &Block, buckets: &mut [[Bucket; 4]], [a, b, c, d]: [usize; 4]) {
    for (i, words) in must_cast_ref::<_, [[Lanes; 4]; 5]>(block).iter().enumerate() {
        [buckets[a][0][i], buckets[b][1][i], buckets[c][2][i], buckets[d][3][i]] =
            transposed(*words);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transposed([a, b, c, d]: [Lanes; 4]) -> [Lanes; 4] {
    let (ab_even, ab_odd, cd_even, cd_odd) = (even(a, b), odd(a, b), even(c, d), odd(c, d));
    [
        halves::<0x20>(ab_even, cd_even),
        halves::<0x20>(ab_odd, cd_odd),
        halves::<0x31>(ab_even, cd_even),
        halves::<0x31>(ab_odd, cd_odd),
    ]
}
