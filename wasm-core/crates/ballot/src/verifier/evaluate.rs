//! p(x), from the responses f.
//!
//! E(y; f) = x^n·ỹ(f/x), where ỹ is the multilinear polynomial with ỹ(bits of i) = y_i.

use curve25519_dalek::Scalar;

use crate::proof::residue::{Factor, ProductSum, Residue};
use crate::proof::shape::{ENTRIES, Shape};

/// This many low bits of the index go through a table of weights and one unreduced sum.
const TABLE_BITS: usize = 7;

/// Σ_j E(β; f\[w_j\])·E(τ; f\[t_j\]).
pub fn p(shape: &Shape, beta: &[u128], tau: &[Residue], f: &[Scalar], x: &Scalar) -> Scalar {
    // x is a hash, so it is zero with probability 2^-252.
    let inverse = Factor::new(&x.invert());
    let point: Vec<_> =
        f[..ENTRIES * shape.degree].iter().map(|f| Factor::from(&inverse * f.into())).collect();
    let entry = |j| {
        let (low, high) = point[shape.index(j)].split_at(TABLE_BITS.min(shape.index_bits));
        let weights = weights(low);
        let weigh = |run: &[u128]| {
            let mut sum = ProductSum::default();
            run.iter().zip(&weights).for_each(|(&beta, weight)| sum.add(beta, weight));
            Residue::from(&sum.reduce())
        };
        let runs = beta.chunks(weights.len()).map(weigh).collect();
        interpolate(runs, high) * interpolate(tau.to_vec(), &point[shape.row(j)])
    };
    (0..shape.degree).fold((0..ENTRIES).map(entry).sum(), |p: Scalar, _| p * x)
}

/// For each index i, Π_k (u_k if bit k of i is set, else 1 − u_k).
fn weights(point: &[Factor]) -> Vec<Residue> {
    let mut weights = Vec::with_capacity(1 << point.len());
    weights.push(Residue::from(1));
    for u in point {
        for i in 0..weights.len() {
            let set = u * weights[i];
            weights[i] = weights[i] - set;
            weights.push(set);
        }
    }
    weights
}

/// ỹ(point), where values past the end of `y` are 0.
fn interpolate(mut y: Vec<Residue>, point: &[Factor]) -> Scalar {
    for u in point {
        let pairs = y.len().div_ceil(2);
        for i in 0..pairs {
            let (lo, hi) = (y[2 * i], y.get(2 * i + 1).copied().unwrap_or_default());
            y[i] = lo + u * (hi - lo);
        }
        y.truncate(pairs);
    }
    y[0].to_scalar()
}
