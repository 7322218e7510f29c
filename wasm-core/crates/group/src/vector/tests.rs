//! Every backend that this processor can run against dalek, one point at a time.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use super::*;

type Decode = Box<dyn Fn(&[[u8; 32]]) -> Option<PointVec>>;

fn decoders() -> impl Iterator<Item = Decode> {
    Backend::available().map(|backend| -> Decode {
        Box::new(move |encodings| PointVec::decompress_with(backend, encodings))
    })
}

/// Each backend with each of `cases`.
fn with_each<T: Copy>(cases: &[T]) -> impl Iterator<Item = (Decode, T)> {
    cases.iter().flat_map(|&case| decoders().map(move |decode| (decode, case)))
}

fn rng() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(1)
}

/// Random points, among them the identity, a repeat and an opposite.
fn points(count: usize, rng: &mut ChaCha20Rng) -> Vec<RistrettoPoint> {
    let repeated = RistrettoPoint::random(rng);
    let point = |i| match i % 11 {
        2 => RistrettoPoint::default(),
        3 | 4 => repeated,
        5 => -repeated,
        _ => RistrettoPoint::random(rng),
    };
    (0..count).map(point).collect()
}

fn scalars(count: usize, rng: &mut ChaCha20Rng) -> Vec<Scalar> {
    let edges = [-Scalar::ONE, Scalar::ZERO, Scalar::ONE, u128::MAX.into()];
    (0..count).map(|i| edges.get(i % 9).copied().unwrap_or_else(|| Scalar::random(rng))).collect()
}

fn encode(points: &[RistrettoPoint]) -> Vec<[u8; 32]> {
    points.iter().map(|point| point.compress().0).collect()
}

#[test]
fn every_lane_accepts_exactly_the_encodings_that_dalek_does() {
    let rng = &mut rng();
    let neighbours = encode(&points(9, rng));
    let mut candidates = Vec::new();
    // Both sides of 0, of p and of 2^255. They include s = 1 and s = −1, for which y = 0.
    for low in 0..=255 {
        for (middle, top) in [(0, 0), (0xff, 0x7f), (0, 0x80), (0xff, 0xff)] {
            let mut bytes = [middle; 32];
            (bytes[0], bytes[31]) = (low, top);
            candidates.push(bytes);
        }
    }
    for mut bytes in encode(&points(20, rng)) {
        bytes[31] |= 0x80;
        candidates.push(bytes);
    }
    // Canonical and even: half are not squares, and half of the rest give a negative x·y.
    for _ in 0..400 {
        let mut bytes = [0; 32];
        rng.fill_bytes(&mut bytes);
        (bytes[0], bytes[31]) = (bytes[0] & 0xfe, bytes[31] & 0x7f);
        candidates.push(bytes);
    }
    for (candidate, lane) in candidates.iter().flat_map(|c| (0..9).map(move |lane| (c, lane))) {
        let mut encodings = neighbours.clone();
        encodings[lane] = *candidate;
        let expected = CompressedRistretto(*candidate).decompress().map(|_| encodings.clone());
        for decode in decoders() {
            assert_eq!(decode(&encodings).map(|points| points.compress()), expected, "lane {lane}");
        }
    }
}

#[test]
fn one_bad_point_among_thousands_refuses_them_all() {
    for (decode, place) in with_each(&[0, 1500, 3000]) {
        let mut encodings = vec![[0; 32]; 3001];
        encodings[place][0] = 2;
        assert!(decode(&encodings).is_none());
    }
}

#[test]
fn sums_and_differences_match_at_every_length() {
    let rng = &mut rng();
    for (decode, count) in with_each(&Vec::from_iter((0..26).chain([2500]))) {
        let (a, b) = (points(count, rng), points(count, rng));
        let [mut sum, other] = [&a, &b].map(|points| decode(&encode(points)).unwrap());
        sum.add(&sum.clone());
        sum.subtract(&other);
        let expected: Vec<_> = a.iter().zip(&b).map(|(a, b)| a + a - b).collect();
        assert_eq!(sum.compress(), encode(&expected));
        sum.subtract(&sum.clone());
        assert_eq!(sum.compress(), PointVec::identity(count).compress());
        assert_eq!(sum.compress(), vec![[0; 32]; count]);
    }
}

#[test]
fn multiscalar_products_match_at_every_window_width() {
    let rng = &mut rng();
    for count in [1, 2, 5, 13, 40, 101, 333, 1025, 4099, 9001] {
        let (points, scalars) = (points(2 * count, rng), scalars(2 * count, rng));
        let weight = |i: usize| match i % 7 {
            0 => u128::MAX,
            1 => 0,
            2 => u128::MAX / 255 * 128,
            _ => u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64()),
        };
        let weights: Vec<_> = (0..count).map(weight).collect();
        let weigh = |run| {
            RistrettoPoint::vartime_multiscalar_mul(weights.iter().map(|&w| Scalar::from(w)), run)
        };
        let runs: Vec<_> = points.chunks(count).map(weigh).collect();
        let whole = RistrettoPoint::vartime_multiscalar_mul(&scalars, &points);
        for decode in decoders() {
            let mut vector = decode(&encode(&points)).unwrap();
            assert_eq!(vector.vartime_weighted_sums(&weights), runs, "{count} points");
            vector.add(&vector.clone());
            assert_eq!(vector.vartime_multiscalar_mul(&scalars), whole + whole, "{count} points");
        }
    }
}

#[test]
fn secret_multiples_of_fixed_bases_match() {
    let rng = &mut rng();
    let points = points(45, rng);
    for backend in Backend::available() {
        let bases = FixedBases::decompress_with(backend, &encode(&points)).unwrap();
        for count in [0, 1, 3, 4, 8, 9, 45] {
            let scalars = scalars(count, rng);
            let expected: Vec<_> =
                scalars.iter().zip(&points).map(|(k, point)| k * point).collect();
            assert_eq!(bases.multiples(&scalars), encode(&expected));
            assert_eq!(bases.multiscalar_mul(&scalars), expected.iter().sum());
        }
    }
    assert!(FixedBases::decompress("a point", &[[0xff; 32]]).is_err());
}
