//! The public constants. They are hashes of their own numbers, so nobody has a trapdoor for them.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::params::{OPENING, WIDTH};
use crate::ring::{Poly, Spectrum};
use crate::xof::Xof;

pub fn constant(number: usize) -> Poly {
    Xof::new("crs").bytes(&[number as u8]).uniform()
}

/// `a`, of the issuer's key.
pub static A: LazyLock<Spectrum> = LazyLock::new(|| constant(0).spectrum());
/// `a_e`, of a TPM's key.
pub static A_E: LazyLock<Spectrum> = LazyLock::new(|| constant(1).spectrum());
/// `u`, the offset of every credential's target.
pub static U: LazyLock<Poly> = LazyLock::new(|| constant(2));
/// `E`, the row that binds a credential.
pub static E: LazyLock<[Spectrum; WIDTH]> =
    LazyLock::new(|| from_fn(|j| constant(3 + j).spectrum()));
/// `B₀` to `B₃`, the rows of the host's commitment.
pub static B: LazyLock<[[Spectrum; OPENING]; 4]> = LazyLock::new(|| {
    from_fn(|row| from_fn(|j| constant(3 + WIDTH + OPENING * row + j).spectrum()))
});
