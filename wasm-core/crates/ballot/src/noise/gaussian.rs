//! The discrete Gaussian, cut at ±7σ, sampled from a table of integers.
//!
//! An auditor must get the very same samples from a seed, on any machine, and the low bits of
//! floating point have leaked secrets before. So even the table is built with integers alone.

use crate::Rules;

/// Turns uniform 64-bit words into samples with Pr\[x\] ∝ exp(−x²/2σ²).
pub struct Gaussian {
    /// Entry m is 2^63 times the chance that a sample is no further from 0 than m.
    thresholds: Vec<u64>,
}

impl Gaussian {
    /// The table for σ from 1 to 1,024, as [`Rules`] allow.
    pub fn new(sigma: u32) -> Self {
        let cut = Rules::NOISE_CUT as u128 * u128::from(sigma);
        let mut total = 0;
        let mut sums: Vec<u128> = (0..=cut)
            .map(|x| {
                total += weight(x, sigma.into()) * if x == 0 { 1 } else { 2 };
                total
            })
            .collect();
        // Every word is below the last threshold.
        sums.pop();
        // ⌊2^63·sum/total⌋, in two steps since the product has up to 138 bits.
        let scale = |sum: u128| {
            let (high, rest) = ((sum << 32) / total, (sum << 32) % total);
            ((high << 31) + (rest << 31) / total) as u64
        };
        Self { thresholds: sums.into_iter().map(scale).collect() }
    }

    /// The top bit of `word` is the sign, and the rest picks the size. It reads the whole table and
    /// does not branch, so its time says nothing of the sample.
    pub fn sample(&self, word: u64) -> i64 {
        let (negative, rest) = ((word as i64) >> 63, word & (u64::MAX >> 1));
        // Both sides are below 2^63, so the top bit of the difference is its sign.
        let above: u64 = self.thresholds.iter().map(|limit| rest.wrapping_sub(*limit) >> 63).sum();
        let size = self.thresholds.len() as i64 - above as i64;
        (size ^ negative) - negative
    }
}

/// 2^63·exp(−x²/2σ²). The series for exp(+x²/2σ²) has only positive terms, so nothing cancels. A
/// term is below 2^(64 + 36) and x² below 2^26, so their product fits.
fn weight(x: u128, sigma: u128) -> u128 {
    let (mut term, mut sum, mut n) = (1 << 64, 0, 0);
    while term > 0 {
        sum += term;
        n += 1;
        term = term * x * x / (2 * sigma * sigma * n);
    }
    (1 << 127) / sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_has_its_probability_out_to_the_cut() {
        for sigma in [1, 8, 32, 1024] {
            let thresholds = Gaussian::new(sigma).thresholds;
            assert_eq!(thresholds.len(), 7 * sigma as usize);
            let density = |x: usize| (-0.5 * (x as f64 / f64::from(sigma)).powi(2)).exp();
            let mass = |x: usize| density(x) * if x == 0 { 1.0 } else { 2.0 };
            let total: f64 = (0..=thresholds.len()).map(mass).sum();

            let edges = [&[0], &thresholds[..], &[1 << 63]].concat();
            for (x, pair) in edges.windows(2).enumerate() {
                let (words, expected) =
                    ((pair[1] - pair[0]) as f64, mass(x) / total * 2f64.powi(63));
                assert!((words - expected).abs() < 2.0 + expected * 1e-12, "σ {sigma}, x {x}");
            }
        }
    }

    #[test]
    fn a_word_gives_the_size_whose_interval_holds_it_with_either_sign() {
        let gaussian = Gaussian::new(8);
        for (size, &threshold) in (0..).zip(&gaussian.thresholds) {
            assert_eq!(gaussian.sample(threshold - 1), size);
            assert_eq!(gaussian.sample(threshold), size + 1);
            assert_eq!(gaussian.sample(threshold | 1 << 63), -size - 1);
        }
        let extremes = [0, 1 << 63, u64::MAX >> 1, u64::MAX].map(|word| gaussian.sample(word));
        assert_eq!(extremes, [0, 0, 56, -56]);
    }
}
