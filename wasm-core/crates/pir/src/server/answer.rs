//! Answering: the `b` half. Expand each query into 64 selectors, scan the matrix, round.

use std::array::from_fn;

use rayon::prelude::*;

use super::kernel::{Kernel, Scan, Selectors, Sum};
use super::matrix::{TILE_WIDTH, TILES, TILES_PER_PRIME, prime_of, scatter};
use super::rns::{
    Narrow, Poly, Rotation, Wide, ZERO, reciprocal_of_odd, round_to_special, scale, switch_modulus,
};
use super::slab::Scratch;
use super::{Block, Group};
use crate::PirError;
use crate::lanes::{BABY_STEPS, rotation};
use crate::ring::{N, NARROW, Prime, SPECIAL, WIDE};
use crate::wire::{
    ANSWER_BITS, BABY_DIGITS, BLOCK_BYTES, GIANT_DIGITS, POLY_BYTES, RequestParts, read_poly,
};

/// The `z` of every output of every request in a pass, as `[tile][output][request]`.
pub struct Sums {
    sums: Scratch<Sum>,
    outputs: usize,
    requests: usize,
    kernel: Kernel,
}

impl Sums {
    pub fn compute(group: &Group, kernel: Kernel, requests: &[&[u8]]) -> Result<Self, PirError> {
        let params = &group.params;
        let parts: Vec<_> = requests
            .iter()
            .map(|bytes| RequestParts::split(params, bytes))
            .collect::<Result<_, _>>()?;
        let [tau, rho] =
            [1, BABY_STEPS].map(|positions| Rotation::new(rotation(params, positions)));
        let per_tile = params.outputs() * requests.len();
        let mut sums = Scratch::new(TILES * per_tile)?;
        let mut selectors = Scratch::<Selectors>::new(requests.len() * TILES)?;

        // A second block goes on from the first one's sums: an output's rows turn them full circle.
        for (turn, block) in group.blocks.iter().enumerate() {
            selectors.par_chunks_mut(TILES).zip(&parts).try_for_each(|(selectors, request)| {
                kernel.vectorize(
                    #[inline(always)]
                    || expand(block, &tau, request, selectors),
                )
            })?;
            sums.par_chunks_mut(per_tile).enumerate().for_each(|(tile, sums)| {
                if turn == 0 {
                    sums.fill(Sum([0; TILE_WIDTH]));
                }
                let first = tile % TILES_PER_PRIME * TILE_WIDTH;
                let selectors: Vec<_> = selectors.iter().skip(tile).step_by(TILES).collect();
                kernel.scan(Scan {
                    prime: prime_of(tile),
                    streams: block.matrix.tile(tile),
                    rho: from_fn(|i| u32::from(rho.sources[first + i]) - first as u32),
                    selectors: &selectors,
                    sums,
                });
            });
        }
        Ok(Self { sums, outputs: params.outputs(), requests: requests.len(), kernel })
    }

    /// Writes one `z`, times its switching scale.
    #[inline(always)]
    pub fn gather(&self, request: usize, output: usize, z: &mut Narrow) {
        let sums = self.sums[output * self.requests + request..].iter();
        let tiles = bytemuck::cast_slice_mut::<Poly, Sum>(z);
        for (tile, sum) in tiles.iter_mut().zip(sums.step_by(self.outputs * self.requests)) {
            *tile = *sum;
        }
    }

    pub fn round(self) -> Vec<Vec<u8>> {
        const OUTPUT_BYTES: usize = N * ANSWER_BITS / 8;
        let answer = |request| {
            let mut bytes = vec![0; self.outputs * OUTPUT_BYTES];
            bytes.par_chunks_mut(OUTPUT_BYTES).enumerate().for_each(|(output, bytes)| {
                self.kernel.vectorize(
                    #[inline(always)]
                    || {
                        let mut z = [ZERO; NARROW.len()];
                        self.gather(request, output, &mut z);
                        switch_modulus::<ANSWER_BITS>(&mut z, bytes);
                    },
                );
            });
            bytes
        };
        (0..self.requests).into_par_iter().map(answer).collect()
    }
}

/// Reads polynomials modulo the first `L` primes into NTT form.
fn read<const L: usize>(bytes: &[u8], polys: &mut [[Poly; L]]) -> Result<(), PirError> {
    let residues = polys.iter_mut().flat_map(|poly| poly.iter_mut().zip(WIDE));
    for ((poly, prime), bytes) in residues.zip(bytes.chunks(POLY_BYTES)) {
        read_poly(bytes, prime, poly)?;
        prime.forward(poly);
    }
    Ok(())
}

/// Writes a request's factor for each term of a row: `P·y_i` for the 64 baby steps, then `gb`.
///
/// `B_0 = P·b`, `B_i = τ(B_(i-1)) + Σ D_ij·kb_j`, and `y_i = round(B_i / P)`.
#[inline(always)]
fn expand(
    block: &Block,
    tau: &Rotation,
    request: &RequestParts,
    selectors: &mut [Selectors],
) -> Result<(), PirError> {
    let mut baby_key: [Wide; BABY_DIGITS] = bytemuck::Zeroable::zeroed();
    let mut giant_key: [Narrow; GIANT_DIGITS] = bytemuck::Zeroable::zeroed();
    let mut y = [ZERO; NARROW.len()];
    read(request.baby_key, &mut baby_key)?;
    read(request.giant_key, &mut giant_key)?;
    read(&request.queries[block.number * BLOCK_BYTES..], std::slice::from_mut(&mut y))?;

    for (poly, prime) in y.iter_mut().zip(NARROW) {
        scale(prime, poly, SPECIAL.value);
    }
    scatter(&y, selectors.iter_mut().map(|tile| &mut tile[0]));
    for (poly, prime) in baby_key.iter_mut().flat_map(|key| key.iter_mut().zip(WIDE)) {
        scale(prime, poly, prime.power(2, 32));
    }
    let mut b = [y[0], y[1], ZERO];
    for (i, digits) in (1..).zip(block.digits.iter()) {
        for (k, b) in b.iter_mut().enumerate() {
            baby_step(WIDE[k], tau, from_fn(|j| &digits[j][k]), from_fn(|j| &baby_key[j][k]), b);
        }
        round_to_special(&b, &mut y);
        scatter(&y, selectors.iter_mut().map(|tile| &mut tile[i]));
    }
    for (term, key) in (BABY_STEPS..).zip(&giant_key) {
        scatter(key, selectors.iter_mut().map(|tile| &mut tile[term]));
    }
    Ok(())
}

/// `b = τ(b) + Σ digit_j·key_j / 2^32`, with one Montgomery reduction for the four products.
#[inline(always)]
fn baby_step(
    prime: Prime,
    tau: &Rotation,
    digits: [&Poly; BABY_DIGITS],
    key: [&Poly; BABY_DIGITS],
    b: &mut Poly,
) {
    let factor = (reciprocal_of_odd(prime.value.into()) as u32).wrapping_neg();
    let rotated = tau.of(b);
    for (i, b) in b.0.iter_mut().enumerate() {
        let sum: u64 =
            (0..BABY_DIGITS).map(|j| u64::from(digits[j].0[i]) * u64::from(key[j].0[i])).sum();
        let multiple = u64::from((sum as u32).wrapping_mul(factor)) * u64::from(prime.value);
        *b = prime.add(rotated.0[i], prime.sub(((sum + multiple) >> 32) as u32, prime.value));
    }
}
