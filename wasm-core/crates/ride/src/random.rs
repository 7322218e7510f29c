//! Uniform draws.

use rand_core::Rng;
use zeroize::Zeroizing;

pub fn seed(rng: &mut impl Rng) -> Zeroizing<[u8; 32]> {
    let mut seed = Zeroizing::new([0; 32]);
    rng.fill_bytes(&mut *seed);
    seed
}

/// A number under `bound`, which is at least 1. Rejected draws say nothing of the one kept.
pub fn below(bound: u64, rng: &mut impl Rng) -> u64 {
    let mask = bound.next_power_of_two() - 1;
    loop {
        let value = rng.next_u64() & mask;
        if value < bound {
            return value;
        }
    }
}

pub fn choose<T: Copy>(items: &[T], rng: &mut impl Rng) -> T {
    items[below(items.len() as u64, rng) as usize]
}

/// A number in [0, 1).
pub fn fraction(rng: &mut impl Rng) -> f64 {
    f64::from(rng.next_u32()) / 4_294_967_296.0
}

pub fn shuffle<T>(items: &mut [T], rng: &mut impl Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(last as u64 + 1, rng) as usize);
    }
}
