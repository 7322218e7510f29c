//! The scan of one tile, where nearly all of an answer's time goes.
//!
//! Entries are centred, so a product is below 2^58 and 31 of them fit a signed 64-bit sum. After
//! every 24 the sum is folded to `high · (2^32 mod q) + low`, which is below 2^50. One Montgomery
//! reduction ends the row.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

use bytemuck::{Pod, Zeroable};

use super::matrix::{Line, Run, STREAMS, TERMS, TILE_WIDTH};
use super::rns::reciprocal_of_odd;
use crate::ring::Prime;

/// The terms taken from each stream between two folds.
const FOLD_EVERY: usize = 24 / STREAMS;

/// One request's factors for the terms of any row, in one tile.
pub type Selectors = [Line; TERMS];

/// One output's residues in one tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Sum(pub [u32; TILE_WIDTH]);

/// For each output, row and request: `sum = ρ(sum) + row · selectors / 2^32`.
pub struct Scan<'a> {
    pub prime: Prime,
    pub streams: [&'a [Run]; STREAMS],
    /// Entry `i` of `ρ(x)` is entry `rho[i]` of `x`. Each aligned eight come from an aligned eight.
    pub rho: [u32; TILE_WIDTH],
    /// One for each request.
    pub selectors: &'a [&'a Selectors],
    /// `[output][request]`.
    pub sums: &'a mut [Sum],
}

impl Scan<'_> {
    /// `2^32 mod q`.
    fn fold_factor(&self) -> i32 {
        self.prime.product(1 << 16, 1 << 16) as i32
    }

    /// `1 / q mod 2^32`.
    fn montgomery_factor(&self) -> i32 {
        reciprocal_of_odd(self.prime.value.into()) as i32
    }

    /// Requests are the inner loop, so a row comes from memory once for all of them.
    #[inline(always)]
    fn for_each_row(self, step: impl Fn([&Run; STREAMS], &Selectors, &mut Sum)) {
        let requests = self.selectors.len();
        let per_output = self.streams[0].len() * requests / self.sums.len();
        for (output, sums) in self.sums.chunks_mut(requests).enumerate() {
            for row in output * per_output..(output + 1) * per_output {
                let runs = std::array::from_fn(|stream| &self.streams[stream][row]);
                for (selectors, sum) in self.selectors.iter().zip(&mut *sums) {
                    step(runs, selectors, sum);
                }
            }
        }
    }
}

/// An implementation of the scan that this processor can run.
#[derive(Clone, Copy)]
pub struct Kernel(Choice);

#[derive(Clone, Copy)]
enum Choice {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Kernel {
    /// Plain Rust, for any processor.
    pub const PORTABLE: Self = Self(Choice::Portable);

    /// The best one here, found at run time.
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self(Choice::Avx2(avx2));
        }
        Self::PORTABLE
    }

    /// `portable` or `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
        }
    }

    pub(crate) fn scan(self, scan: Scan) {
        match self.0 {
            Choice::Portable => portable::scan(scan),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(avx2) => avx2.scan(scan),
        }
    }

    /// Lets the compiler use this kernel's instructions in `work` and whatever is inlined into it.
    pub(crate) fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Choice::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(avx2) => avx2.vectorize(work),
        }
    }
}
