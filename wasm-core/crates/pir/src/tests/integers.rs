//! The ring over plain integers, with no transform and no residues. It shares no code with the crate.

use shake::{ExtendableOutput, Shake128, Update, XofReader};

pub const N: usize = 4096;
pub const PLAIN: i128 = 8_404_993;
pub const PRIMES: [i128; 3] = [1_073_692_673, 1_073_668_097, 1_073_651_713];
pub const NARROW: i128 = PRIMES[0] * PRIMES[1];
pub const WIDE: i128 = NARROW * PRIMES[2];

pub type Poly = Vec<i128>;

pub fn centre(x: i128, modulus: i128) -> i128 {
    (x + modulus / 2).rem_euclid(modulus) - modulus / 2
}

/// `⌊x / divisor + 1/2⌋`.
pub fn round(x: i128, divisor: i128) -> i128 {
    (2 * x + divisor).div_euclid(2 * divisor)
}

pub fn power(base: i128, exponent: i128, modulus: i128) -> i128 {
    if exponent == 0 {
        return 1;
    }
    power(base * base % modulus, exponent / 2, modulus) * if exponent % 2 == 1 { base } else { 1 }
        % modulus
}

/// The schoolbook product, with Karatsuba's split above 32 terms so that the tests end in seconds.
/// Partial sums may wrap around; the result is exact if it fits.
fn convolve(a: &[i128], b: &[i128]) -> Poly {
    let (n, half) = (a.len(), a.len() / 2);
    let mut product = vec![0i128; 2 * n];
    if n <= 32 {
        for (i, &a) in a.iter().enumerate() {
            for (sum, &b) in product[i..].iter_mut().zip(b) {
                *sum = sum.wrapping_add(a.wrapping_mul(b));
            }
        }
        return product;
    }
    let folded = |x: &[i128]| -> Poly { (0..half).map(|i| x[i] + x[half + i]).collect() };
    let (low, high) = (convolve(&a[..half], &b[..half]), convolve(&a[half..], &b[half..]));
    let both = convolve(&folded(a), &folded(b));
    product[..n].copy_from_slice(&low);
    product[n..].copy_from_slice(&high);
    for i in 0..n {
        let middle = both[i].wrapping_sub(low[i]).wrapping_sub(high[i]);
        product[half + i] = product[half + i].wrapping_add(middle);
    }
    product
}

/// `start + Σ a·b`, centred.
pub fn add_products<'a>(
    start: &[i128],
    pairs: impl IntoIterator<Item = (&'a Poly, &'a Poly)>,
    modulus: i128,
) -> Poly {
    pairs.into_iter().fold(start.to_vec(), |sum, (a, b)| {
        let product = convolve(a, b);
        (0..N).map(|i| centre(sum[i] + product[i] - product[N + i], modulus)).collect()
    })
}

/// `f(X^g)`.
pub fn substitute(f: &[i128], g: i128) -> Poly {
    let mut result = vec![0; N];
    for (i, &coefficient) in f.iter().enumerate() {
        let exponent = i * g as usize;
        result[exponent % N] =
            if (exponent / N).is_multiple_of(2) { coefficient } else { -coefficient };
    }
    result
}

/// The exponent of the rotation by this many positions, for lanes of `h`.
pub fn rotation(h: usize, positions: usize) -> i128 {
    power(5, (2048 / h * positions) as i128, 2 * N as i128)
}

/// Reads numbers of `width` bits, one bit at a time.
pub fn read_bits(bytes: &[u8], width: usize) -> Poly {
    let bit = |at: usize| i128::from(bytes[at / 8] >> (at % 8) & 1);
    (0..8 * bytes.len() / width)
        .map(|i| (0..width).map(|j| bit(i * width + j) << j).sum())
        .collect()
}

/// The centred polynomial with these residues modulo the first primes.
fn combine(residues: &[&[i128]]) -> Poly {
    let (mut x, mut modulus) = (vec![0; N], 1);
    for (residues, prime) in residues.iter().zip(PRIMES) {
        let inverse = power(modulus % prime, prime - 2, prime);
        for (x, residue) in x.iter_mut().zip(*residues) {
            *x += (residue - *x).rem_euclid(prime) * inverse % prime * modulus;
        }
        modulus *= prime;
    }
    x.into_iter().map(|x| centre(x, modulus)).collect()
}

pub fn shake(input: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Shake128::default().chain(input).finalize_xof().read(&mut bytes);
    bytes
}

pub fn xof(words: [usize; 3], tail: &[u8], length: usize) -> Vec<u8> {
    let words = words.map(|word| (word as u32).to_le_bytes());
    shake(&[b"blindtab/pir/v1", words.as_flattened(), tail].concat(), length)
}

pub fn public(role: usize, i: usize, primes: usize) -> Poly {
    let modulo = |&prime: &i128| -> Poly {
        let words = read_bits(&xof([role, i, prime as usize], &[], 5 * N), 32);
        words.into_iter().map(|word| word % (1 << 30)).filter(|&x| x < prime).take(N).collect()
    };
    let residues: Vec<_> = PRIMES[..primes].iter().map(modulo).collect();
    combine(&residues.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// A request's `kb`, `gb` and each block's `b`.
pub fn parse_request(request: &[u8]) -> [Vec<Poly>; 3] {
    let numbers = read_bits(&request[33..], 30);
    let residues: Vec<_> = numbers.chunks(N).collect();
    [(&residues[..12], 3), (&residues[12..16], 2), (&residues[16..], 2)]
        .map(|(residues, primes)| residues.chunks(primes).map(combine).collect())
}

pub fn variance(samples: impl IntoIterator<Item = f64>) -> f64 {
    let squares: Vec<_> = samples.into_iter().map(|x| x * x).collect();
    squares.iter().sum::<f64>() / squares.len() as f64
}
