//! Products in the ring. `q` has no NTT, so they are taken over the integers, modulo two or three
//! other primes, and reduced modulo `q` afterwards.

use std::sync::LazyLock;

use super::dispatch::vectorised;
use super::ntt::Plan;
use super::prime::{Factor, Prime, to_float, to_integer};
use super::spares::Spares;
use super::{Poly, zq};
use crate::params::D;

const P0: Prime = Prime::new(281_474_976_694_273);
const P1: Prime = Prime::new(281_474_976_636_929);
const P2: Prime = Prime::new(281_474_976_546_817);

static PLANS: LazyLock<[Plan; 3]> = LazyLock::new(|| {
    [(P0, 196_739_442_407_996), (P1, 192_335_778_658_242), (P2, 252_904_259_813_512)]
        .map(|(prime, root)| Plan::new(prime, root))
});

/// `1/p₀ mod p₁`, `1/p₀ mod p₂` and `1/p₁ mod p₂`.
static GARNER: LazyLock<[Factor; 3]> =
    LazyLock::new(|| [P1.inverse(P0.value), P2.inverse(P0.value), P2.inverse(P1.value)]);

/// For two primes, and for three.
static SPARES: [Spares<f64>; 2] = [Spares::new(2 * D, 8), Spares::new(3 * D, 40)];

/// A polynomial in the form in which it is multiplied: `D` values for each prime.
pub struct Spectrum(Box<[f64]>);

impl Drop for Spectrum {
    fn drop(&mut self) {
        SPARES[self.0.len() / D - 2].give(&mut self.0);
    }
}

impl Poly {
    /// Modulo all three primes, which is enough for any polynomial.
    pub fn spectrum(&self) -> Spectrum {
        Job::Transform(self).run(3)
    }

    /// Modulo two primes. The coefficients must be at most `2^17` in absolute value.
    pub fn narrow_spectrum(&self) -> Spectrum {
        Job::Transform(self).run(2)
    }
}

/// The sum of up to 15 products.
///
/// It is exact while its integer value is below a third of the primes' product. That holds for any
/// polynomials (`2^142` against `2^144`). If one factor is narrow, every term must have a narrow
/// factor, and there may be four (`2^94` against `2^96`).
pub fn dot<'a>(terms: impl IntoIterator<Item = (&'a Spectrum, &'a Spectrum)>) -> Poly {
    sum_of_products(&terms.into_iter().collect::<Vec<_>>())
}

/// `x·y`.
pub fn product(x: &Spectrum, y: &Spectrum) -> Poly {
    sum_of_products(&[(x, y)])
}

fn sum_of_products(terms: &[(&Spectrum, &Spectrum)]) -> Poly {
    let primes = terms.iter().map(|(x, y)| x.0.len().min(y.0.len()) / D).fold(3, usize::min);
    assert!(terms.len() <= if primes == 3 { 15 } else { 4 }, "the sum would wrap");
    let digits = Job::Multiply(terms).run(primes);

    let wide = |x: f64| i128::from(to_integer(x));
    let p0_p1 = i128::from(zq::centre(zq::reduce(wide(P0.value) * wide(P1.value))));
    let low = digits
        .0
        .iter()
        .zip(&digits.0[D..2 * D])
        .map(|(&v0, &v1)| wide(v0) + wide(P0.value) * wide(v1));
    match &digits.0[2 * D..] {
        [] => low.map(zq::reduce).collect(),
        top => low.zip(top).map(|(low, &v2)| zq::reduce(low + p0_p1 * wide(v2))).collect(),
    }
}

/// The work modulo the primes.
#[derive(Clone, Copy)]
enum Job<'a> {
    Transform(&'a Poly),
    /// Gives the digits of `v₀ + p₀v₁ + p₀p₁v₂`.
    Multiply(&'a [(&'a Spectrum, &'a Spectrum)]),
}

impl Job<'_> {
    fn run(self, primes: usize) -> Spectrum {
        let mut result = Spectrum(SPARES[primes - 2].take());
        let out = &mut *result.0;
        vectorised(
            #[inline(always)]
            |fused| if fused { self.fill::<true>(out) } else { self.fill::<false>(out) },
        );
        result
    }

    #[inline(always)]
    fn fill<const FUSED: bool>(self, out: &mut [f64]) {
        for (index, (values, plan)) in out.chunks_exact_mut(D).zip(&*PLANS).enumerate() {
            let prime = plan.prime;
            match self {
                Self::Transform(poly) => {
                    let shift = prime.factor((1u64 << 32) as f64);
                    for (value, &x) in values.iter_mut().zip(&poly.0) {
                        let x = zq::centre(x);
                        *value = prime.scale::<FUSED>(to_float(x >> 32), shift)
                            + to_float(x & 0xffff_ffff);
                    }
                    plan.forward::<FUSED>(values);
                }
                Self::Multiply(terms) => {
                    for (x, y) in terms {
                        let (x, y) = (&x.0[index * D..][..D], &y.0[index * D..][..D]);
                        for (sum, (&x, &y)) in values.iter_mut().zip(x.iter().zip(y)) {
                            *sum += prime.mul::<FUSED>(x, y);
                        }
                    }
                    for value in values.iter_mut() {
                        *value = prime.scale::<FUSED>(*value, plan.normaliser);
                    }
                    plan.backward::<FUSED>(values);
                }
            }
        }
        if let Self::Multiply(_) = self {
            to_digits::<FUSED>(out);
        }
    }
}

/// Garner's method with signed digits. The top one is below two thirds of its prime, so they make
/// the one congruent number that is as small as [`dot`] requires.
#[inline(always)]
fn to_digits<const FUSED: bool>(residues: &mut [f64]) {
    let [over_p0_in_p1, over_p0_in_p2, over_p1_in_p2] = *GARNER;
    let (v0, rest) = residues.split_at_mut(D);
    let (v1, v2) = rest.split_at_mut(D);
    for (v1, v0) in v1.iter_mut().zip(&*v0) {
        *v1 = P1.scale::<FUSED>(*v1 - v0, over_p0_in_p1);
    }
    for (v2, (v0, v1)) in v2.iter_mut().zip(v0.iter().zip(&*v1)) {
        *v2 = P2.scale::<FUSED>(P2.scale::<FUSED>(*v2 - v0, over_p0_in_p2) - v1, over_p1_in_p2);
    }
}

#[test]
fn fused_and_integer_remainders_agree() {
    let (x, y) = (&*crate::crs::A, &*crate::crs::A_E);
    for job in [Job::Transform(&crate::crs::U), Job::Multiply(&[(x, y); 15])] {
        let (mut fused, mut plain) = (vec![0.0; 3 * D], vec![0.0; 3 * D]);
        job.fill::<true>(&mut fused);
        job.fill::<false>(&mut plain);
        assert!(fused == plain && *job.run(3).0 == *plain);
    }
}
