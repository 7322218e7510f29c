use std::array::from_fn;

use num_complex::Complex64;

use super::*;
use crate::issuer::fft::Slots;
use crate::issuer::gaussian::{gadget_preimage_vartime, integer_vartime};
use crate::issuer::trapdoor::{GADGET, LOWER, TOTAL, Trapdoor, to_slots};
use crate::params::{CREDENTIAL_WIDTH, DIGITS, GADGET_WIDTH};
use crate::ring::{gadget, product};

fn deviation<'a>(polys: impl ExactSizeIterator<Item = &'a Poly>) -> f64 {
    let count = (polys.len() * D) as f64;
    (polys.flat_map(Poly::centred).map(|x| (x as f64).powi(2)).sum::<f64>() / count).sqrt()
}

#[test]
fn credentials_are_round_and_do_not_show_the_trapdoor() {
    let (mut coins, public_key) = (coins(1), crate::crs::constant(1));
    let credentials: Vec<_> =
        (0..32).map(|_| ISSUER.sample_vartime(coins.tag(), &public_key, &mut coins)).collect();
    assert!(
        credentials.iter().all(|credential| credential.certifies(ISSUER.public(), &public_key))
    );
    for j in 0..WIDTH {
        let ratio =
            deviation(credentials.iter().map(|credential| &credential.s[j])) / CREDENTIAL_WIDTH;
        assert!((ratio - 1.0).abs() < 0.015, "polynomial {j} has {ratio} of its width");
    }

    // A perturbation that ignored R's direction would pass the test above, and give 1.07 here.
    let (mut seen, mut expected) = (0.0, 0.0);
    for credential in &credentials {
        let (s0, s1) = (to_slots(&credential.s[0]), to_slots(&credential.s[1]));
        for k in 0..D / 2 {
            let [top, bottom] = ISSUER.trapdoor.slot(k).0;
            for (r0, r1) in top.iter().zip(bottom) {
                seen += (r0.conj() * s0.0[k] + r1.conj() * s1.0[k]).norm_sqr();
                expected += CREDENTIAL_WIDTH.powi(2) * D as f64 * (r0.norm_sqr() + r1.norm_sqr());
            }
        }
    }
    assert!((seen / expected - 1.0).abs() < 0.025, "along R the variance is {}", seen / expected);
}

#[test]
fn the_perturbation_has_exactly_the_missing_covariance() {
    let unit = |is_set: bool| Complex64::from(f64::from(u8::from(is_set)));
    for k in 0..D / 2 {
        let slot = ISSUER.trapdoor.slot(k);
        // The images of seven independent standard normal values.
        let columns: [[Complex64; WIDTH]; WIDTH] = from_fn(|input| {
            let lower: [_; DIGITS] = from_fn(|j| unit(j + 2 == input) * LOWER.sqrt());
            let upper = slot.upper(lower, from_fn(|j| unit(j == input)));
            from_fn(|row| if row < 2 { upper[row] } else { lower[row - 2] })
        });
        let stacked =
            |row: usize, j: usize| if row < 2 { slot.0[row][j] } else { unit(row - 2 == j) };
        for (x, y) in (0..WIDTH * WIDTH).map(|cell| (cell / WIDTH, cell % WIDTH)) {
            let found: Complex64 = columns.iter().map(|column| column[x] * column[y].conj()).sum();
            let gram: Complex64 = (0..DIGITS).map(|j| stacked(x, j) * stacked(y, j).conj()).sum();
            let error = found - (unit(x == y) * TOTAL - gram * GADGET);
            assert!(error.norm_sqr().sqrt() < 1e-13 * TOTAL, "slot {k}, entry {x},{y}");
        }
    }
}

#[test]
fn integers_are_gaussian() {
    const DRAWS: usize = 200_000;
    let mut coins = coins(2);
    for (centre, width) in [(0.0, 2.25), (-1234.37, 2.25), (5e6 + 0.5, 4.5)] {
        let reach = (3.5 * width) as i64;
        let cell = |x: i64| ((x - centre as i64).clamp(-reach, reach) + reach) as usize;
        let mut cells = vec![(0.0, 0.0); 2 * reach as usize + 1];
        (0..DRAWS).for_each(|_| cells[cell(integer_vartime(centre, width, &mut coins))].0 += 1.0);
        for x in centre as i64 - 100..centre as i64 + 100 {
            let density = (-0.5 * ((x as f64 - centre) / width).powi(2)).exp();
            cells[cell(x)].1 += DRAWS as f64 * density / (width * std::f64::consts::TAU.sqrt());
        }
        let score = chi_square_deviations(cells.into_iter());
        assert!(score < 4.0, "around {centre}, chi-square is {score} deviations high");
    }
}

#[test]
fn gadget_preimages_solve_the_equation_and_are_centred() {
    let target = constant(crate::params::Q - 1);
    let z = gadget_preimage_vartime(&target, &mut coins(3));
    assert!(gadget(&from_fn(|j| z[j.saturating_sub(2)].clone())) == target);
    for digits in &z {
        let mean = digits.centred().sum::<i64>() as f64 / D as f64;
        assert!(mean.abs() < 4.0 * GADGET_WIDTH / 64.0);
        assert!((deviation([digits].into_iter()) / GADGET_WIDTH - 1.0).abs() < 0.045);
    }
}

#[test]
fn slots_multiply_as_polynomials() {
    let (x, y) = (coins(4).ternary(), coins(5).ternary());
    let slots = Slots(to_slots(&x).0.iter().zip(&to_slots(&y).0).map(|(x, y)| x * y).collect());
    let exact = product(&x.spectrum(), &y.spectrum());
    assert!(
        slots
            .into_coefficients()
            .iter()
            .zip(exact.centred())
            .all(|(x, y)| (x - y as f64).abs() < 1e-9)
    );
}

#[test]
fn a_trapdoor_that_is_too_long_in_one_slot_is_refused() {
    let mut coins = coins(6);
    let mut r: [[Poly; DIGITS]; 2] = from_fn(|_| from_fn(|_| coins.ternary()));
    assert!(Trapdoor::new(r.clone()).is_some());
    r[1][4].0[..500].fill(1);
    assert!(Trapdoor::new(r).is_none());
}

#[test]
fn ternary_values_and_noise_are_uniform() {
    let noise: fn(u8) -> Poly = |seed| crate::xof::Xof::new("noise").bytes(&[seed]).noise();
    let ternary: fn(u8) -> Poly = |seed| coins(seed).ternary();
    for (draw, least, count) in [(ternary, -1i64, 3usize), (noise, -8, 16)] {
        let mut cells = vec![(0.0, (16 * D) as f64 / count as f64); count];
        (0..16).for_each(|seed| {
            draw(seed).centred().for_each(|x| cells[(x - least) as usize].0 += 1.0)
        });
        assert!(chi_square_deviations(cells.into_iter()) < 4.0);
    }
}
