//! The server as `docs/delivery.md` states it, line by line, over the integers.

use rayon::prelude::*;

use super::integers::*;
use super::{Catalog, creative, params};

/// The shard size, and also the number of symbols: one output of two rows.
const H: usize = 128;

fn digits(x: &[i128], dropped: u32, width: u32, count: usize) -> Vec<Poly> {
    let mut rest: Poly = x.iter().map(|&x| round(x, 1 << dropped)).collect();
    let mut digits = Vec::new();
    for _ in 1..count {
        let digit: Poly = rest.iter().map(|&x| centre(x, 1 << width)).collect();
        rest.iter_mut().zip(&digit).for_each(|(x, digit)| *x = (*x - digit) >> width);
        digits.push(digit);
    }
    digits.push(rest);
    digits
}

/// The centred polynomial that has `value(lane, position)` in each slot, by the inverse Fourier sum.
fn encode(value: impl Fn(usize, usize) -> i128) -> Poly {
    let t = 2048 / H;
    let inverse_roots: Vec<u64> =
        (0..2 * N).map(|e| power(175, (2 * N - e) as i128, PLAIN) as u64).collect();
    let mut sums = vec![0u64; N];
    for (lane, x) in (0..2 * t).flat_map(|lane| (0..H).map(move |x| (lane, x))) {
        let five = power(5, (lane % t + t * x) as i128, 2 * N as i128) as usize;
        let exponent = if lane < t { five } else { 2 * N - five };
        let value = value(lane, x) as u64;
        for (k, sum) in sums.iter_mut().enumerate() {
            *sum += value * inverse_roots[exponent * k % (2 * N)];
        }
    }
    let over_n = power(N as i128, PLAIN - 2, PLAIN);
    sums.into_iter().map(|sum| centre(i128::from(sum) * over_n, PLAIN)).collect()
}

fn over_special(x: &[i128]) -> Poly {
    x.iter().map(|&x| round(x, PRIMES[2])).collect()
}

fn switched(x: &[i128], bits: usize) -> Poly {
    x.iter().map(|&x| round(x << bits, NARROW).rem_euclid(1 << bits)).collect()
}

#[test]
fn mask_and_answer_equal_those_of_plain_integer_arithmetic() {
    let catalog = Catalog::full(params(H as u32, H as u32, 1));
    let choices: Vec<_> = (0..32).map(|shard| 4 * shard - 1).collect();
    let (request, _) = catalog.ask(&choices, 1);

    let symbols = |place: usize| {
        let (lane, index) = (place / H, place % H);
        let plain = creative(&catalog.params, lane, index);
        let keystream = xof([3, lane, index], &catalog.seeds, plain.len());
        read_bits(&plain.iter().zip(keystream).map(|(a, b)| a ^ b).collect::<Vec<_>>(), 23)
    };
    let records: Vec<_> = (0..N).map(symbols).collect();
    let column = |u: usize| encode(|lane, x| records[lane * H + (x + u % 64) % H][u]);
    let m: Vec<_> = (0..H).into_par_iter().map(column).collect();

    let ka: Vec<_> = (0..4).map(|j| public(0, j, 3)).collect();
    let ga: Vec<_> = (0..2).map(|j| public(1, j, 2)).collect();
    let [kb, gb, b] = parse_request(&request);
    let (tau, rho, zero) = (rotation(H, 1), rotation(H, 64), vec![0; N]);

    let mut big_a = vec![public(2, 0, 3)];
    let mut big_b: Vec<Poly> = vec![b[0].iter().map(|b| b * PRIMES[2]).collect()];
    for i in 1..64 {
        let d = digits(&substitute(&big_a[i - 1], tau), 18, 18, 4);
        big_a.push(add_products(&zero, d.iter().zip(&ka), WIDE));
        big_b.push(add_products(&substitute(&big_b[i - 1], tau), d.iter().zip(&kb), WIDE));
    }
    let y: Vec<_> = big_b.iter().map(|b| over_special(b)).collect();

    let (mut a, mut z) = (zero.clone(), zero.clone());
    for row in m.chunks(64).rev() {
        let e = digits(&substitute(&a, rho), 22, 19, 2);
        let scanned = over_special(&add_products(&zero, row.iter().zip(&big_a), WIDE));
        a = add_products(&scanned, e.iter().zip(&ga), NARROW);
        z = add_products(&substitute(&z, rho), row.iter().zip(&y).chain(e.iter().zip(&gb)), NARROW);
    }

    assert!(read_bits(&catalog.masks, 33) == switched(&a, 33), "the masks differ");
    assert!(read_bits(&catalog.answer(&request), 25) == switched(&z, 25), "the answers differ");
}
