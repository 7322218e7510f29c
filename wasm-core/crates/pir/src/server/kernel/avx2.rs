//! The scan with AVX2. This is the crate's only `unsafe`: entering code compiled for AVX2, after
//! detecting it. All memory is reached through checked slices.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::{FOLD_EVERY, Scan};
use crate::server::matrix::{Line, STREAMS, TILE_WIDTH};

const VECTORS: usize = TILE_WIDTH / 8;
type Vectors = [__m256i; VECTORS];

/// How far ahead of the scan each stream is requested, in bytes.
const PREFETCH: usize = 1024;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub fn scan(self, job: Scan) {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { scan(job) }
    }

    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { run(work) }
    }
}

#[target_feature(enable = "avx2")]
fn scan(scan: Scan) {
    let q = _mm256_set1_epi32(scan.prime.value as i32);
    let fold_factor = _mm256_set1_epi32(scan.fold_factor());
    let montgomery_factor = _mm256_set1_epi32(scan.montgomery_factor());
    let (rho, shuffles) = (scan.rho, cast::<_, Vectors>(scan.rho));

    let high = |x| _mm256_srli_epi64::<32>(x);
    let fold = |x| {
        let low = _mm256_blend_epi32::<0b1010_1010>(x, _mm256_setzero_si256());
        _mm256_add_epi64(_mm256_mul_epi32(high(x), fold_factor), low)
    };
    // Leaves x / 2^32 mod q, nearly centred, in the high half of each lane.
    let reduce =
        |x| _mm256_sub_epi64(x, _mm256_mul_epi32(_mm256_mul_epi32(x, montgomery_factor), q));

    scan.for_each_row(|runs, selectors, sum| {
        // `vpmuldq` multiplies every other entry, so even and odd entries have their own totals.
        let mut totals = [[_mm256_setzero_si256(); 2]; VECTORS];
        for (i, selectors) in selectors.as_chunks::<STREAMS>().0.iter().enumerate() {
            for (run, selector) in runs.iter().zip(selectors) {
                prefetch(&run[i]);
                let (m, y) = (cast_ref::<_, Vectors>(&run[i]), cast_ref::<_, Vectors>(selector));
                for (([even, odd], &m), &y) in totals.iter_mut().zip(m).zip(y) {
                    *even = _mm256_add_epi64(*even, _mm256_mul_epi32(m, y));
                    *odd = _mm256_add_epi64(*odd, _mm256_mul_epi32(high(m), high(y)));
                }
            }
            if i % FOLD_EVERY == FOLD_EVERY - 1 {
                totals.as_flattened_mut().iter_mut().for_each(|total| *total = fold(*total));
            }
        }

        let sum = cast_mut::<_, Vectors>(sum);
        let old = *sum;
        for (v, [even, odd]) in totals.into_iter().enumerate() {
            let row =
                _mm256_blend_epi32::<0b1010_1010>(high(reduce(fold(even))), reduce(fold(odd)));
            let row = _mm256_min_epu32(row, _mm256_add_epi32(row, q));
            let source = old[rho[8 * v] as usize / 8 % VECTORS];
            let total = _mm256_add_epi32(_mm256_permutevar8x32_epi32(source, shuffles[v]), row);
            sum[v] = _mm256_min_epu32(total, _mm256_sub_epi32(total, q));
        }
    });
}

/// A prefetch is a hint that cannot fault, so it may point past the end of the matrix.
#[target_feature(enable = "avx2")]
#[inline]
fn prefetch(line: &Line) {
    let ahead = std::ptr::from_ref(line).cast::<i8>().wrapping_add(PREFETCH);
    _mm_prefetch::<_MM_HINT_T0>(ahead);
    _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_add(64));
}
