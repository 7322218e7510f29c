//! The server's half. It handles no secret, so it may take variable time. Building and answering
//! use every thread of the current rayon pool.

pub(crate) mod answer;
pub(crate) mod build;
pub(crate) mod kernel;
pub(crate) mod matrix;
pub(crate) mod records;
pub(crate) mod rns;
mod slab;

pub use kernel::Kernel;
pub use records::Record;

use self::build::{BabyDigits, Builder};
use self::matrix::Matrix;
use self::slab::Slab;
use crate::{Params, PirError};

/// The most requests in one pass. More would push their selectors out of a core's cache.
const PASS_SIZE: usize = 16;

/// One or two blocks of a catalog, ready to answer. It takes about three times their padded size.
pub struct Group {
    params: Params,
    blocks: Vec<Block>,
    mask: Vec<u8>,
}

struct Block {
    /// Its place among all blocks of the catalog.
    number: usize,
    digits: Slab<BabyDigits>,
    matrix: Matrix,
}

impl Group {
    /// Builds group `number` from its records; places without one are empty. The 32 bytes of `seed`
    /// must be drawn after the creatives are fixed.
    pub fn build(
        params: &Params,
        number: u32,
        seed: &[u8],
        records: &[Record],
    ) -> Result<Self, PirError> {
        let mut builder = Builder::new(params, number, seed, records)?;
        let mut blocks = Vec::new();
        for number in builder.blocks() {
            let mut matrix = Matrix::new(params)?;
            let digits = builder.add_block(number, matrix.rows_mut())?;
            blocks.push(Block { number, digits, matrix });
        }
        Ok(Self { params: *params, blocks, mask: builder.into_mask() })
    }

    /// The `a` half of every answer of this group: one public file for all devices.
    pub fn mask(&self) -> &[u8] {
        &self.mask
    }

    /// This group's part of the answer to each request. Parts join in the order of their groups.
    ///
    /// Requests share passes over memory, and one malformed request fails the call: screen them
    /// with [`check_request`](crate::check_request).
    pub fn answer(&self, requests: &[&[u8]]) -> Result<Vec<Vec<u8>>, PirError> {
        self.answer_with(Kernel::fastest(), requests)
    }

    /// [`Self::answer`] with a given kernel. All kernels give the same bytes.
    pub fn answer_with(
        &self,
        kernel: Kernel,
        requests: &[&[u8]],
    ) -> Result<Vec<Vec<u8>>, PirError> {
        let mut answers = Vec::with_capacity(requests.len());
        for pass in requests.chunks(PASS_SIZE) {
            answers.extend(answer::Sums::compute(self, kernel, pass)?.round());
        }
        Ok(answers)
    }

    /// The arrays that each pass scans, for measuring it against a plain read of them.
    pub fn scanned_arrays(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().map(|block| block.matrix.as_bytes())
    }
}

/// The mask that [`Group::build`] would give, in a third of the memory. It serves to publish a
/// catalog, or to check a published one.
pub fn mask(
    params: &Params,
    number: u32,
    seed: &[u8],
    records: &[Record],
) -> Result<Vec<u8>, PirError> {
    let mut builder = Builder::new(params, number, seed, records)?;
    for number in builder.blocks() {
        builder.add_block(number, Matrix::discarded_rows(params))?;
    }
    Ok(builder.into_mask())
}
