use super::integers::{N, PLAIN, Poly, add_products, centre, read_bits, variance};
use super::{Catalog, integers, params};
use crate::Kernel;
use crate::ring::NARROW;
use crate::server::answer::Sums;
use crate::server::rns::{ZERO, scale, switch_modulus};

/// The error of every coefficient before the answer is rounded, in units of the decoding radius.
fn errors(catalog: &Catalog) -> Vec<f64> {
    let (request, secret) = catalog.ask(&vec![77; catalog.params.shards()], 1);
    let s: Poly = secret.0.iter().map(|&s| s.into()).collect();
    let sums = Sums::compute(&catalog.groups[0], Kernel::fastest(), &[&request]).unwrap();

    let mut errors = Vec::new();
    for (output, mask) in catalog.masks.chunks(N * 33 / 8).enumerate() {
        // Rounding z to the mask's 33 bits instead of 25 adds under a thousandth of the radius.
        let (mut z, mut fine) = ([ZERO; 2], vec![0; mask.len()]);
        sums.gather(0, output, &mut z);
        z.iter_mut().zip(NARROW).for_each(|(poly, prime)| scale(prime, poly, 1 << 8));
        switch_modulus::<33>(&mut z, &mut fine);
        let phase = add_products(&read_bits(&fine, 33), [(&read_bits(mask, 33), &s)], 1 << 33);
        errors.extend(phase.iter().map(|w| centre(w * PLAIN, 1 << 33) as f64 / 2f64.powi(32)));
    }
    errors
}

#[test]
fn the_noise_is_within_five_percent_of_the_formula() {
    let (p, q) = (PLAIN as f64, integers::NARROW as f64);
    for (shard_size, symbols, blocks) in [(128, 512, 1), (2048, 4096, 1), (4096, 4096, 2)] {
        let m = f64::from(shard_size);
        let scan = m * 4096.0 * (p * p / 12.0) * 0.194 * (2.0 * p / q).powi(2);
        let expected = (scan + m / 64.0 * 0.00113f64.powi(2) + 0.0295f64.powi(2)).sqrt();
        let measured = variance(errors(&Catalog::full(params(shard_size, symbols, blocks)))).sqrt();
        println!("m = {m}: σ is {measured:.4}, and {expected:.4} by the formula");
        assert!((measured / expected - 1.0).abs() < 0.05, "m = {m}: {measured} for {expected}");
    }
}
