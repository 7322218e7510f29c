//! The negacyclic number-theoretic transform, in plain loops that the compiler vectorises.

use super::prime::{Factor, Prime};
use crate::params::D;

/// The tables for one prime.
pub struct Plan {
    pub prime: Prime,
    forward: Vec<Factor>,
    backward: Vec<Factor>,
    /// `1/D`, which [`Plan::backward`] leaves to its caller.
    pub normaliser: Factor,
}

/// The first `D` powers of `root`, in bit-reversed order.
fn powers(prime: Prime, root: Factor) -> Vec<Factor> {
    let mut power = prime.factor(1.0);
    let mut table = vec![power; D];
    for exponent in 0..D {
        table[exponent.reverse_bits() >> (usize::BITS - D.ilog2())] = power;
        power = prime.times(power, root);
    }
    table
}

impl Plan {
    /// `root` has order `2D`.
    pub fn new(prime: Prime, root: u64) -> Self {
        Self {
            prime,
            forward: powers(prime, prime.factor(root as f64)),
            backward: powers(prime, prime.inverse(root as f64)),
            normaliser: prime.inverse(D as f64),
        }
    }

    /// From coefficients within `0.51p` to reduced values. Twelve layers take them to `7.9p` at most.
    #[inline(always)]
    pub fn forward<const FUSED: bool>(&self, values: &mut [f64]) {
        self.two_layers::<FUSED, true>(values, 1024);
        self.two_layers::<FUSED, true>(values, 256);
        self.two_layers::<FUSED, true>(values, 64);
        self.two_layers::<FUSED, true>(values, 16);
        self.two_layers::<FUSED, true>(values, 4);
        self.two_layers::<FUSED, true>(values, 1);
        for value in values {
            *value = self.prime.reduce(*value);
        }
    }

    /// From values to `D` times the coefficients. All are within `1.5p` between passes.
    #[inline(always)]
    pub fn backward<const FUSED: bool>(&self, values: &mut [f64]) {
        self.two_layers::<FUSED, false>(values, 1);
        self.two_layers::<FUSED, false>(values, 4);
        self.two_layers::<FUSED, false>(values, 16);
        self.two_layers::<FUSED, false>(values, 64);
        self.two_layers::<FUSED, false>(values, 256);
        self.two_layers::<FUSED, false>(values, 1024);
    }

    /// Applies a radix-4 butterfly across each block of `4·quarter` values.
    #[inline(always)]
    fn two_layers<const FUSED: bool, const FORWARD: bool>(
        &self,
        values: &mut [f64],
        quarter: usize,
    ) {
        let (p, blocks) = (self.prime, D / (4 * quarter));
        let roots = if FORWARD { &self.forward } else { &self.backward };
        let (outers, inners) = (&roots[blocks..2 * blocks], &roots[2 * blocks..4 * blocks]);
        let values = &mut values[..D];
        #[allow(clippy::needless_range_loop, reason = "the last pass vectorises across blocks")]
        for index in 0..blocks {
            let (outer, left, right) = (outers[index], inners[2 * index], inners[2 * index + 1]);
            let block = &mut values[4 * quarter * index..][..4 * quarter];
            for k in 0..quarter {
                let places = [k, k + quarter, k + 2 * quarter, k + 3 * quarter];
                let (a, b, c, d) =
                    (block[places[0]], block[places[1]], block[places[2]], block[places[3]]);
                [block[places[0]], block[places[1]], block[places[2]], block[places[3]]] =
                    if FORWARD {
                        let (c, d) = (p.scale::<FUSED>(c, outer), p.scale::<FUSED>(d, outer));
                        let (upper, lower) =
                            (p.scale::<FUSED>(b + d, left), p.scale::<FUSED>(b - d, right));
                        [a + c + upper, a + c - upper, a - c + lower, a - c - lower]
                    } else {
                        let (upper, lower) =
                            (p.scale::<FUSED>(a - b, left), p.scale::<FUSED>(c - d, right));
                        let (first, second) = (a + b, c + d);
                        [
                            p.reduce(first + second),
                            upper + lower,
                            p.scale::<FUSED>(first - second, outer),
                            p.scale::<FUSED>(upper - lower, outer),
                        ]
                    };
            }
        }
    }
}
