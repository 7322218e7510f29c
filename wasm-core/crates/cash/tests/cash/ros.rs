//! The forgery of Benhamouda, Lepoint, Loss, Orrù and Raykova (ePrint 2020/945): from 253 sessions
//! that are open at once, a 254th coin. It shows which sessions a bank must keep apart.

use blindtab_cash::account::Identity;
use blindtab_cash::coin::{Coin, Seed};
use blindtab_cash::withdraw::Nonce;
use blindtab_group::codec::{self, Reader};
use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::{World, encode, hash};

const SESSIONS: usize = 253;

/// Session i belongs to the account whose M is `owner(i).0`, which the forger takes for
/// `owner(i).1` times the first one's. Counts the valid coins.
fn valid_coins(owner: impl Fn(u64) -> (RistrettoPoint, Scalar)) -> usize {
    let mut world = World::new();
    let (secret, key, g2) = (&world.secrets[0], &world.keys[0], hash("G2", &[]).point());
    let identity = |m| Identity::from_bytes(&encode(m - g2)).unwrap();
    // Every coin has the same s, so `reclaim` can check it. Each has its own B.
    let seed = Seed::from_bytes(&[0; 32]).unwrap();
    let s = hash("s", &[&[0; 32]]).scalar();
    let draft = |tag: &[u8], [m, z, a, b]: [RistrettoPoint; 4]| {
        let face = [*key.id(), encode(s * m), encode(hash("B", &[tag]).point()), encode(s * z)];
        let c = hash("coin", &[&face[0], &face[1], &face[2], &face[3], &encode(a), &encode(s * b)]);
        (face.concat(), c.scalar())
    };
    let is_valid = |m, (face, c): &(Vec<u8>, Scalar), r: Scalar| {
        let coin = Coin::from_bytes(&[face, &c.to_bytes()[..], &r.to_bytes()].concat()).unwrap();
        coin.reclaim(key, &identity(m), &seed).is_ok()
    };

    let (mut sessions, mut first) = (Vec::new(), None);
    let (mut sum_a, mut sum_b) = (RistrettoPoint::default(), RistrettoPoint::default());
    let (mut sum_c, mut power) = (Scalar::ZERO, Scalar::ONE);
    for i in 0..SESSIONS as u8 {
        let (m, multiple) = owner(i.into());
        let (nonce, opening) = Nonce::open(secret, &identity(m), &mut world.rng);
        let mut reader = Reader::new("opening", &opening);
        let [z, a, b] = ["Z", "a", "b"].map(|what| reader.point(what).unwrap());
        first.get_or_insert((m, z));
        let drafts = [0, 1].map(|bit| draft(&[i, bit], [m, z, a, b]));
        let rho = power * (drafts[1].1 - drafts[0].1).invert();
        sum_a += rho * a;
        sum_b += rho * multiple.invert() * b;
        sum_c += rho * drafts[0].1;
        power += power;
        sessions.push((m, nonce, drafts, rho));
    }

    let (first_m, first_z) = first.unwrap();
    let forged = draft(b"forged", [first_m, first_z, sum_a, sum_b]);
    let bits = (forged.1 - sum_c).to_bytes();
    let (mut valid, mut sum_r) = (0, Scalar::ZERO);
    for (i, (m, nonce, drafts, rho)) in sessions.into_iter().enumerate() {
        let chosen = &drafts[usize::from((bits[i / 8] >> (i % 8)) & 1)];
        let r = codec::scalar("r", &nonce.answer(secret, chosen.1.as_bytes()).unwrap()).unwrap();
        valid += usize::from(is_valid(m, chosen, r));
        sum_r += rho * r;
    }
    valid + usize::from(is_valid(first_m, &forged, sum_r))
}

fn m(u: u64) -> RistrettoPoint {
    Scalar::from(u) * hash("G1", &[]).point() + hash("G2", &[]).point()
}

#[test]
fn sessions_of_one_account_give_a_coin_too_many() {
    assert_eq!(valid_coins(|_| (m(5), Scalar::ONE)), SESSIONS + 1);
}

#[test]
fn so_do_accounts_that_are_multiples_of_one_another() {
    let multiple = |i| (Scalar::from(i + 1) * m(5), Scalar::from(i + 1));
    assert_eq!(valid_coins(multiple), SESSIONS + 1);
}

#[test]
fn accounts_with_distinct_known_secrets_do_not() {
    assert_eq!(valid_coins(|i| (m(5 + i), Scalar::ONE)), SESSIONS);
}
