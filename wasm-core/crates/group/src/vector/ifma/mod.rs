//! The four-lane code, over a field that multiplies with AVX-512 IFMA.
//!
//! Its vectors have 256 bits, at which Zen 4 multiplies as many limbs in a cycle as at 512.

mod field;
#[allow(clippy::duplicate_mod, reason = "a trait's safe methods cannot have target features")]
#[path = "../lanes/mod.rs"]
mod lanes;
mod multiply;

pub use lanes::{Bases, Points};

use field::Field;

#[inline]
pub fn available() -> bool {
    is_x86_feature_detected!("avx512ifma") && is_x86_feature_detected!("avx512vl")
}

#[inline]
#[allow(unsafe_code)]
fn product(a: &Field, b: &Field) -> Field {
    assert!(available());
    // SAFETY: the processor has just been checked.
    unsafe { multiply::product(a, b) }
}

#[inline]
#[allow(unsafe_code)]
fn square_both(first: &mut Field, second: &mut Field, count: usize) {
    assert!(available());
    // SAFETY: the processor has just been checked.
    unsafe { multiply::square_both(first, second, count) }
}
