//! Where records sit among a plaintext's slots, and the two rotations that move them.
//!
//! Slot `(r, j)` of `f` is `f(175^((-1)^r · 5^j)) mod p`. With `t = 2048 / h`, position `x` of lane
//! `L` is slot `(L div t, L mod t + t·x)`, so `X → X^(5^t)` turns every lane by one position.

use crate::Params;
use crate::ring::{N, PLAIN, exponent_at, index_of};

/// The rotations by one position that the server makes for each rotation by this many.
pub const BABY_STEPS: usize = 64;

/// A primitive `2N`-th root of unity modulo `p`.
const SLOT_ROOT: u32 = 175;

fn powers_of_five() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |power| Some(power * 5 % (2 * N)))
}

/// The exponent `g` for which `X → X^g` moves position `x` to `x - positions` in every lane.
/// `τ` moves by one and `ρ` by [`BABY_STEPS`].
pub fn rotation(params: &Params, positions: usize) -> usize {
    let t = params.shards_per_group() / 2;
    powers_of_five().nth(t * positions).expect("the powers never end")
}

/// Entry `L·h + x` is the index, in NTT form modulo `p`, of position `x` of lane `L`.
pub fn slot_table(params: &Params) -> Vec<u16> {
    let mut roots = vec![0; N];
    roots[1] = 1;
    PLAIN.forward(&mut roots);
    let first = roots.iter().position(|&root| root == SLOT_ROOT).expect("X takes every root");

    let (h, t) = (params.lane_size(), params.shards_per_group() / 2);
    let mut table = vec![0; N];
    for (j, power) in powers_of_five().take(N / 2).enumerate() {
        let exponent = exponent_at(first) * power % (2 * N);
        let place = j % t * h + j / t;
        table[place] = index_of(exponent) as u16;
        table[N / 2 + place] = index_of(2 * N - exponent) as u16;
    }
    table
}
