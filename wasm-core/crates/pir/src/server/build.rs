//! Building a group: the `a` half of the answer, worked out once. What it leaves behind (the digits
//! `D` and `E`) is all that the `b` half needs to switch keys.

use std::ops::Range;

use rayon::prelude::*;

use super::kernel::Kernel;
use super::matrix::RowMut;
use super::records::{Places, Plaintexts, Record, place};
use super::rns::{
    Narrow, Rotation, Wide, ZERO, add_products, decompose, public, round_to_special, scale,
    switch_modulus, switching_scale,
};
use super::slab::Slab;
use crate::lanes::{BABY_STEPS, rotation};
use crate::ring::{N, NARROW, PLAIN, SPECIAL, WIDE};
use crate::wire::{ANSWER_BITS, BABY_DIGITS, BABY_GADGET, GIANT_DIGITS, GIANT_GADGET, MASK_BITS};
use crate::xof::{Role, SEED_BYTES};
use crate::{Params, PirError};

/// `D_i`, for one baby step.
pub type BabyDigits = [Wide; BABY_DIGITS];

pub struct Builder<'a> {
    params: Params,
    first_block: usize,
    seed: &'a [u8],
    places: Vec<Places<'a>>,
    /// Each output's `a`, summed over the blocks so far.
    pub(crate) outputs: Slab<Narrow>,
}

impl<'a> Builder<'a> {
    pub fn new(
        params: &Params,
        group: u32,
        seed: &'a [u8],
        records: &[Record<'a>],
    ) -> Result<Self, PirError> {
        let group = group as usize;
        if group >= params.groups() {
            return Err(PirError::Params("there is no group with this number"));
        }
        PirError::check_length("seed", seed, SEED_BYTES)?;
        Ok(Self {
            params: *params,
            first_block: group * params.blocks_per_group(),
            seed,
            places: place(params, group, records)?,
            outputs: Slab::new(params.outputs())?,
        })
    }

    /// The numbers of the group's blocks.
    pub fn blocks(&self) -> Range<usize> {
        self.first_block..self.first_block + self.places.len()
    }

    /// Fills a block's rows, adds its share of the mask and returns its baby digits. Each output's
    /// rows are stored from the last to the first, which is the order of Horner's rule.
    pub fn add_block(
        &mut self,
        block: usize,
        mut rows: Vec<RowMut>,
    ) -> Result<Slab<BabyDigits>, PirError> {
        let (params, half) = (&self.params, block - self.first_block);
        let (steps, plaintexts) = rayon::join(
            || baby_steps(params, block),
            || Plaintexts::new(params, &self.places[half], half * params.lane_size(), self.seed),
        );
        let ((selectors, digits), plaintexts) = (steps?, plaintexts?);

        let per_output = params.lane_size() / BABY_STEPS;
        let mut products = Slab::<Narrow>::new(rows.len())?;
        rows.par_iter_mut().zip(&mut *products).enumerate().for_each(|(stored, (row, product))| {
            // `per_output` is a power of two, so this reverses the rows of each output.
            let first_symbol = (stored ^ (per_output - 1)) * BABY_STEPS;
            Kernel::fastest().vectorize(
                #[inline(always)]
                || fill_row(&plaintexts, first_symbol, &selectors, row, product),
            );
        });

        let rho = Rotation::new(rotation(params, BABY_STEPS));
        let key: Vec<Narrow> = (0..GIANT_DIGITS).map(|j| public(Role::GiantKey, j)).collect();
        rows.par_chunks_mut(per_output)
            .zip(products.par_chunks(per_output))
            .zip(&mut *self.outputs)
            .for_each(|((rows, products), output)| giant_steps(&rho, &key, rows, products, output));
        Ok(digits)
    }

    pub fn into_mask(mut self) -> Vec<u8> {
        let mut mask = vec![0; self.params.mask_bytes()];
        mask.par_chunks_mut(N * MASK_BITS / 8).zip(&mut *self.outputs).for_each(|(bytes, a)| {
            for (k, poly) in a.iter_mut().enumerate() {
                scale(NARROW[k], poly, switching_scale(k, MASK_BITS));
            }
            switch_modulus::<MASK_BITS>(a, bytes);
        });
        mask
    }
}

/// Returns every `A_i` and `D_i`: `D_i` are the digits of `τ(A_(i-1))`, and `A_i = Σ D_ij·ka_j`.
pub fn baby_steps(
    params: &Params,
    block: usize,
) -> Result<(Slab<Wide>, Slab<BabyDigits>), PirError> {
    let tau = Rotation::new(rotation(params, 1));
    let key: Vec<Wide> = (0..BABY_DIGITS).map(|j| public(Role::BabyKey, j)).collect();
    let mut selectors = Slab::<Wide>::new(BABY_STEPS)?;
    let mut digits = Slab::<BabyDigits>::new(BABY_STEPS - 1)?;
    selectors[0] = public(Role::Query, block);
    for (i, digits) in digits.iter_mut().enumerate() {
        decompose(selectors[i].each_ref().map(|poly| tau.of(poly)), &BABY_GADGET, digits);
        add_products(&mut selectors[i + 1], digits, &key);
    }
    Ok((selectors, digits))
}

/// The factor that the matrix carries so that answering multiplies by no constant: 2^32 for the
/// scan's Montgomery reduction, and the scale of the final rounding.
const fn stored_scale(k: usize) -> u32 {
    NARROW[k].product(NARROW[k].power(2, 32), switching_scale(k, ANSWER_BITS))
}

const OVER_SPECIAL: [u32; 2] =
    [NARROW[0].reciprocal(SPECIAL.value), NARROW[1].reciprocal(SPECIAL.value)];

/// Stores a row's 64 `M`, and writes `round(Σ M_i·A_i / P)`.
#[inline(always)]
fn fill_row(
    plaintexts: &Plaintexts,
    first_symbol: usize,
    selectors: &[Wide],
    row: &mut RowMut,
    product: &mut Narrow,
) {
    // The selectors of a request arrive multiplied by P.
    let scales = [0, 1].map(|k| NARROW[k].product(stored_scale(k), OVER_SPECIAL[k]));
    let (mut plain, mut m, mut sum) = (ZERO, [ZERO; WIDE.len()], [ZERO; WIDE.len()]);
    for (i, a) in selectors.iter().enumerate() {
        plaintexts.column(first_symbol + i, &mut plain);
        for (k, prime) in WIDE.into_iter().enumerate() {
            for (residue, &coefficient) in m[k].iter_mut().zip(plain.iter()) {
                *residue = prime.lift(PLAIN.centre(coefficient));
            }
            prime.forward(&mut m[k]);
            prime.mul_add(&mut sum[k], &m[k], &a[k]);
        }
        let [narrow @ .., _] = &mut m;
        for (k, poly) in narrow.iter_mut().enumerate() {
            scale(NARROW[k], poly, scales[k]);
        }
        row.store(i, narrow);
    }
    round_to_special(&sum, product);
    for (k, poly) in product.iter_mut().enumerate() {
        scale(NARROW[k], poly, OVER_SPECIAL[k]);
    }
}

/// Horner's rule for one output: `E` are the digits of `ρ(a)`, and `a = Σ E_j·ga_j + product`.
fn giant_steps(
    rho: &Rotation,
    key: &[Narrow],
    rows: &mut [RowMut],
    products: &[Narrow],
    output: &mut Narrow,
) {
    let mut digits = [[ZERO; NARROW.len()]; GIANT_DIGITS];
    // The first row starts from a = 0, so its digits are the zeros that are there already.
    let mut a = products[0];
    for (row, product) in rows.iter_mut().zip(products).skip(1) {
        decompose(a.each_ref().map(|poly| rho.of(poly)), &GIANT_GADGET, &mut digits);
        a = *product;
        add_products(&mut a, &digits, key);
        for (j, digit) in digits.iter_mut().enumerate() {
            for (k, poly) in digit.iter_mut().enumerate() {
                scale(NARROW[k], poly, stored_scale(k));
            }
            row.store(BABY_STEPS + j, digit);
        }
    }
    for ((prime, sum), a) in NARROW.into_iter().zip(output).zip(&a) {
        sum.iter_mut().zip(a.iter()).for_each(|(sum, &a)| *sum = prime.add(*sum, a));
    }
}
