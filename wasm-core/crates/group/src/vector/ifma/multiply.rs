//! Products of five-limb elements, with the instructions that add half of a 52 × 52-bit product.

use std::arch::x86_64::{
    _mm256_add_epi64 as add, _mm256_madd52hi_epu64 as add_high, _mm256_madd52lo_epu64 as add_low,
    _mm256_slli_epi64 as left,
};

use super::field::{Field, overflows};
use crate::vector::simd::{Lanes, splat};

/// Repeats a block for each limb, so that every index in it is a constant.
macro_rules! each_limb {
    ($i:ident, $body:block) => { each_limb!($i, $body, 0 1 2 3 4) };
    ($i:ident, $body:block, $($n:literal)*) => { $({ let $i: usize = $n; $body })* };
}

/// A product's high half starts at bit 52, so it counts twice in the next column of 51 bits.
#[inline(never)]
#[target_feature(enable = "avx512ifma,avx512vl")]
pub fn product(Field(a): &Field, Field(b): &Field) -> Field {
    let (mut once, mut twice) = ([splat(0); 10], [splat(0); 10]);
    each_limb!(i, {
        each_limb!(j, {
            once[i + j] = add_low(once[i + j], a[i], b[j]);
            twice[i + j + 1] = add_high(twice[i + j + 1], a[i], b[j]);
        });
    });
    reduced(&once, &twice)
}

/// Squares each element `count` times. A squaring must wait for the carries of the one before, so
/// the two run side by side.
#[inline(never)]
#[target_feature(enable = "avx512ifma,avx512vl")]
pub fn square_both(first: &mut Field, second: &mut Field, count: usize) {
    let (mut current, mut waiting) = (*first, *second);
    for _ in 0..2 * count {
        (current, waiting) = (waiting, square(&current));
    }
    (*first, *second) = (current, waiting);
}

/// [`product`] with each pair of limbs multiplied once, and counted twice.
#[inline]
#[target_feature(enable = "avx512ifma,avx512vl")]
fn square(Field(a): &Field) -> Field {
    let (mut once, mut twice) = ([splat(0); 10], [splat(0); 10]);
    each_limb!(i, {
        each_limb!(j, {
            if i < j {
                twice[i + j + 1] = add_high(twice[i + j + 1], a[i], a[j]);
            }
        });
    });
    each_limb!(k, { twice[k + 2] = add(twice[k + 2], twice[k + 2]) }, 0 1 2 3 4 5 6);
    each_limb!(i, {
        once[2 * i] = add_low(once[2 * i], a[i], a[i]);
        twice[2 * i + 1] = add_high(twice[2 * i + 1], a[i], a[i]);
        each_limb!(j, {
            if i < j {
                twice[i + j] = add_low(twice[i + j], a[i], a[j]);
            }
        });
    });
    reduced(&once, &twice)
}

/// The element with the columns once + 2·twice, each below 15·2^52.
#[inline]
#[target_feature(enable = "avx512ifma,avx512vl")]
fn reduced(once: &[Lanes; 10], twice: &[Lanes; 10]) -> Field {
    let column = |k: usize| add(once[k], add(twice[k], twice[k]));
    let mut z = [splat(0); 5];
    each_limb!(k, {
        // 2^255 = 19. The sums stay below 2^61.
        let wrapped = column(k + 5);
        z[k] = add(add(column(k), wrapped), add(add(wrapped, wrapped), left::<4>(wrapped)));
    });
    let above = overflows(&mut z);
    z[0] = add_low(z[0], above[4], splat(19));
    each_limb!(k, { z[k + 1] = add(z[k + 1], above[k]) }, 0 1 2 3);
    Field(z)
}
