//! The four-lane code, over a field that multiplies with AVX2.

mod field;
#[path = "../lanes/mod.rs"]
mod lanes;

use std::arch::asm;

pub use lanes::{Bases, Points};

use super::simd::Lanes;

pub fn available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// The value unchanged, but the compiler must hold it in a register here and assume nothing of it.
#[inline]
#[target_feature(enable = "avx2")]
#[allow(unsafe_code)]
fn in_register(mut lanes: Lanes) -> Lanes {
    // SAFETY: there are no instructions, only a comment that names the register.
    unsafe { asm!("/* {} */", inout(ymm_reg) lanes, options(nomem, nostack, preserves_flags)) };
    lanes
}

/// The same reference, but the compiler must read through it again.
#[inline(always)]
#[allow(unsafe_code)]
fn reread<T>(value: &T) -> &T {
    let mut pointer = std::ptr::from_ref(value);
    // SAFETY: there are no instructions, so the pointer is still `value`.
    unsafe {
        asm!("/* {} */", inout(reg) pointer, options(readonly, nostack, preserves_flags));
        &*pointer
    }
}
