use super::*;
use crate::crs;
use crate::params::Q;
use crate::ring::{Monomial, dot, product, zq};
use crate::wire::{WriteFields, unpack};
use crate::xof::sparse_challenge;

/// By the definition, with the compiler's own 128-bit arithmetic.
fn schoolbook(x: &Poly, y: &Poly) -> Poly {
    let q = u128::from(Q);
    let coefficient = |k: usize| {
        let (low, high) = (0..D).fold((0u128, 0u128), |(low, high), j| {
            let factor = if j <= k { y.0[k - j] } else { Q - y.0[D + k - j] };
            let term = u128::from(x.0[j]) * u128::from(factor);
            (low + u128::from(term as u64), high + (term >> 64))
        });
        ((((high % q) << 64) % q + low) % q) as u64
    };
    (0..D).map(coefficient).collect()
}

/// Two other programs, written apart from this one, gave these.
#[test]
fn the_constants_give_the_known_answers() {
    assert_eq!(crs::constant(0).0[0], 17_779_881_410_457_471_220);
    assert_eq!(product(&crs::A, &crs::U.spectrum()).0[0], 13_350_424_550_706_462_683);
    assert_eq!(sparse_challenge(&[0; 32]).map(|word| word.0)[..3], [3852, 3194, 4743]);
}

#[test]
fn products_match_schoolbook() {
    let (a, u) = (crs::constant(0), crs::constant(2));
    for (x, y) in [(&a, &u), (&constant(Q - 1), &constant(Q - 1)), (&a, &constant(Q - 1))] {
        assert!(product(&x.spectrum(), &y.spectrum()) == schoolbook(x, y));
    }
}

#[test]
fn the_largest_sums_do_not_wrap() {
    let large = constant(Q / 2);
    let narrow = constant(zq::from_signed(-(1 << 17)));
    for (y, spectrum, count) in [
        (&large, large.spectrum(), 15),
        (&constant(Q / 2 + 1), constant(Q / 2 + 1).spectrum(), 15),
        (&narrow, narrow.narrow_spectrum(), 4),
    ] {
        let expected: Poly =
            schoolbook(&large, y).0.iter().map(|&x| zq::mul(x, count as u64)).collect();
        assert!(dot(std::iter::repeat_n((&large.spectrum(), &spectrum), count)) == expected);
    }
}

#[test]
fn arithmetic_modulo_q_holds_at_the_edges() {
    let edges = [0, 1, 188, 189, Q / 2, Q / 2 + 1, 1 << 63, Q - 189, Q - 2, Q - 1];
    let q = u128::from(Q);
    for x in edges {
        assert_eq!(zq::from_signed(zq::centre(x)), x);
        assert!(zq::centre(x).unsigned_abs() <= Q / 2);
        for y in edges {
            let (wide_x, wide_y) = (u128::from(x), u128::from(y));
            let expected =
                [wide_x + wide_y, wide_x + q - wide_y, wide_x * wide_y].map(|z| (z % q) as u64);
            assert_eq!([zq::add(x, y), zq::sub(x, y), zq::mul(x, y)], expected);
        }
    }
    for x in [-1, i128::from(u64::MAX), i128::from(Q), (1 << 118) - 1, 1 - (1 << 118)] {
        assert_eq!(zq::reduce(x), x.rem_euclid(Q.into()) as u64);
    }
}

#[test]
fn monomials_and_tags_multiply_as_polynomials() {
    let x = crs::constant(0);
    for exponent in [0, 1, D - 1, D, D + 1, 2 * D - 1] {
        let mut monomial = Poly::zero();
        monomial.0[exponent % D] = if exponent < D { 1 } else { Q - 1 };
        assert!(
            Poly::zero().plus(&[Monomial(exponent)], &x) == product(&monomial.spectrum(), &crs::A)
        );
    }
    let tag = coins(1).tag();
    assert!(tag.times(&x) == product(&tag.to_poly().spectrum(), &crs::A));
    assert!(tag.inverse().times(&tag.times(&x)) == x);
}

#[test]
fn packing_is_twos_complement_with_the_low_bit_first() {
    for bits in [2, 18, 21, 26, 45] {
        let top = 1i64 << (bits - 1);
        let values: Vec<i64> = [-top, top - 1, -1, 0, 1].into_iter().cycle().take(D).collect();
        let mut bytes = Vec::new();
        bytes.packed(&Poly::from_signed(values.clone()), bits);
        for bit in 0..D * bits as usize {
            let expected = values[bit / bits as usize] >> (bit % bits as usize) & 1;
            assert_eq!(i64::from(bytes[bit / 8] >> (bit % 8) & 1), expected);
        }
        assert!(unpack(&bytes, bits).centred().eq(values));
    }
}

#[test]
fn a_range_holds_its_lower_end_only() {
    let within = |x| constant(zq::from_signed(x)).is_within(5);
    assert_eq!([-6, -5, 4, 5].map(within), [false, true, true, false]);
}
