//! The coefficients of p(X) = Σ_j E(β; f\[w_j\])·E(τ; f\[t_j\]), where f_l(X) = b_l·X + μ_l.

use curve25519_dalek::Scalar;
use subtle::{Choice, ConditionallySelectable};
use zeroize::Zeroizing;

use crate::proof::residue::{Factor, Residue};
use crate::proof::shape::{ENTRIES, Shape};

/// p_0 to p_d.
pub fn coefficients(
    shape: &Shape,
    beta: &[u128],
    tau: &[Residue],
    bits: &[u8],
    masks: &[Scalar],
) -> Zeroizing<Vec<Scalar>> {
    let beta: Vec<_> = beta.iter().map(|&weight| Residue::from(weight)).collect();
    let mut folder = Folder::new(beta.len().max(tau.len()), shape.degree);
    let mut p = Zeroizing::new(vec![Residue::ZERO; shape.degree + 1]);
    let mut of_row = Zeroizing::new(Vec::with_capacity(shape.degree));
    for j in 0..ENTRIES {
        let row = folder.select(tau, &bits[shape.row(j)], &masks[shape.row(j)]);
        of_row.clear();
        of_row.extend(row.iter().copied().map(Factor::from));
        let of_index = folder.select(&beta, &bits[shape.index(j)], &masks[shape.index(j)]);
        for (k, factor) in of_row.iter().enumerate() {
            for (sum, &coefficient) in p[k..].iter_mut().zip(of_index) {
                *sum = *sum + factor * coefficient;
            }
        }
    }
    Zeroizing::new(p.iter().map(|coefficient| coefficient.to_scalar()).collect())
}

/// Two buffers of polynomials laid end to end, low coefficient first.
struct Folder([Zeroizing<Vec<Residue>>; 2]);

impl Folder {
    /// Level k holds ⌈values/2^k⌉ polynomials of k + 1 coefficients.
    fn new(values: usize, levels: usize) -> Self {
        Self([(); 2].map(|()| Zeroizing::new(Vec::with_capacity(values + levels + 1))))
    }

    /// E(values; f), whose top coefficient is the value that `bits` index. Missing values are 0.
    ///
    /// Each level turns a pair (lo, hi) into (X − f)·lo + f·hi = X·(b ? hi : lo) + μ·(hi − lo).
    fn select(&mut self, values: &[Residue], bits: &[u8], masks: &[Scalar]) -> &[Residue] {
        let [level, next] = &mut self.0;
        for (k, (&bit, mask)) in bits.iter().zip(masks).enumerate() {
            let (bit, mask) = (Choice::from(bit), Zeroizing::new(Factor::new(mask)));
            let polynomials = if k == 0 { values } else { &level[..] };
            next.clear();
            for pair in polynomials.chunks(2 * (k + 1)) {
                let (lo, hi) = pair.split_at(k + 1);
                let mut shifted = Residue::ZERO;
                for (i, &lo) in lo.iter().enumerate() {
                    let hi = hi.get(i).copied().unwrap_or_default();
                    let product = &*mask * (hi - lo);
                    next.push(if i == 0 { product } else { product + shifted });
                    shifted = Residue::conditional_select(&lo, &hi, bit);
                }
                next.push(shifted);
            }
            std::mem::swap(level, next);
        }
        level
    }
}
