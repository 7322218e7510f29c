//! Parties that really prove over bad data, and messages with each byte altered.

use blindtab_cash::CashError;
use blindtab_cash::account::Registration;
use blindtab_cash::key::{PublicKey, SecretKey, Terms};
use blindtab_cash::offer::{Bill, MAX_AMOUNT, Offer};
use blindtab_cash::payment::{PaidCoin, Payment};
use blindtab_cash::withdraw::{Draft, Nonce};
use blindtab_group::signature::SigningKey;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::traits::Identity as _;
use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::{BANK, World, encode, hash, identity, terms};

const HEADER: usize = 2 + Offer::BYTES;

/// Each way to flip one bit of one byte, and each shorter or longer message.
fn alterations(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flipped = (0..bytes.len()).map(|at| {
        let mut altered = bytes.to_vec();
        altered[at] ^= 1 << (at % 8);
        altered
    });
    flipped.chain((0..bytes.len()).map(|end| bytes[..end].to_vec())).chain([[bytes, &[0]].concat()])
}

/// Registers `i` under `login`, with a proof made from `u` for the key `proved_for`.
fn register(login: &SigningKey, proved_for: &SigningKey, i: RistrettoPoint, u: Scalar) -> Vec<u8> {
    let (k, i) = (Scalar::from(99u8), encode(i));
    let commitment = encode(k * hash("G1", &[]).point());
    let e = hash("register", &[&BANK, &proved_for.public_key(), &i, &commitment]).scalar();
    let z = k + e * u;
    let body = [&[1][..], &BANK, &login.public_key(), &i, e.as_bytes(), z.as_bytes()].concat();
    [&body[..], &login.sign("cash registration", &body)].concat()
}

#[test]
fn a_registration_needs_a_nonzero_identity_whose_logarithm_its_own_key_knows() {
    let mut world = World::new();
    let (login, thief) = (world.account().login_key(), world.account().login_key());
    let (g1, g2) = (hash("G1", &[]).point(), hash("G2", &[]).point());
    let (u, k) = (Scalar::from(5u8), Scalar::from(3u8));
    assert!(Registration::verify(&register(&login, &login, u * g1, u)).is_ok());

    let unproved = CashError::Registration("it does not prove knowledge of u");
    let zero = CashError::Registration("I or I + G2 is zero");
    for (registration, refusal) in [
        (register(&login, &login, k * (u * g1 + g2) - g2, k * u), &unproved),
        (register(&thief, &login, u * g1, u), &unproved),
        (register(&login, &login, RistrettoPoint::identity(), Scalar::ZERO), &zero),
        (register(&login, &login, -g2, u), &zero),
    ] {
        assert_eq!(&Registration::verify(&registration).unwrap_err(), refusal);
    }
}

#[test]
fn no_byte_of_a_registration_bill_or_payment_can_change() {
    let mut world = World::new();
    let payer = world.account();
    for altered in alterations(&payer.register(&BANK, &mut world.rng)) {
        assert!(Registration::verify(&altered).is_err());
    }
    let bill = Bill::new(&world.shop, &BANK, (3, *b"EUR"), b"tea", &mut world.rng).unwrap();
    for altered in alterations(&bill.to_bytes()) {
        assert!(Bill::from_bytes(&altered).is_err());
    }
    let coins = world.coins(&payer, &[0, 1]);
    for altered in alterations(&world.pay(&payer, 3, &coins)) {
        assert!(world.check(&altered).is_err());
    }
}

#[test]
fn coins_cannot_be_moved_to_another_offer_dropped_repeated_or_revalued() {
    let mut world = World::new();
    let (payer, thief) = (world.account(), world.account());
    let coins = world.coins(&payer, &[0, 1]);
    let paid = world.pay(&payer, 1, &coins);
    let (offer, first) = (&paid[2..HEADER], &paid[HEADER..HEADER + PaidCoin::BYTES]);
    let own = Bill::new(&thief, &BANK, (1, *b"EUR"), b"", &mut world.rng).unwrap().to_bytes();
    let mut revalued = world.pay(&payer, 1, &coins[..1]);
    revalued[HEADER..HEADER + 32].copy_from_slice(world.keys[2].id());

    for (payment, refusal) in [
        (
            [&[1, 2], &own[..Offer::BYTES], &paid[HEADER..]].concat(),
            CashError::Response { coin: 1 },
        ),
        ([&[1, 1], offer, first].concat(), CashError::Response { coin: 1 }),
        ([&[1, 2], offer, first, first].concat(), CashError::CoinOrder),
        ([&[1, 0], offer].concat(), CashError::CoinCount(0)),
        ([&[1, 65], offer, &first.repeat(65)].concat(), CashError::CoinCount(65)),
        (revalued, CashError::CoinSignature { coin: 1 }),
        (world.pay(&thief, 1, &coins), CashError::Response { coin: 1 }),
    ] {
        assert_eq!(world.check(&payment).unwrap_err(), refusal);
    }
}

#[test]
fn an_offer_has_a_bounded_amount_and_takes_its_own_currency() {
    let mut world = World::new();
    let payer = world.account();
    let coins = world.coins(&payer, &[0]);
    let mut bill = |price| Bill::new(&world.shop, &BANK, price, b"", &mut world.rng);
    for amount in [0, MAX_AMOUNT + 1] {
        assert_eq!(bill((amount, *b"EUR")), Err(CashError::Amount(amount)));
    }
    let payment = Payment::new(&payer, bill((1, *b"USD")).unwrap().offer(), &coins).unwrap();
    assert_eq!(payment.verify(&world.keys).unwrap_err(), CashError::Currency { coin: 1 });
}

#[test]
fn a_really_signed_coin_with_a_zero_a_is_refused() {
    let mut world = World::new();
    let (payer, offer) = (world.account(), world.offer(1));
    let (nonce, opening) = Nonce::open(&world.secrets[0], &identity(&payer), &mut world.rng);
    // With s = 0, A = Z' = b' = 0, and r1 = r2 = 1 answers every challenge for B = G1 + G2.
    let (kid, zero) = (*world.keys[0].id(), [0; 32]);
    let b = encode(hash("G1", &[]).point() + hash("G2", &[]).point());
    let c = hash("coin", &[&kid, &zero, &b, &zero, &opening[32..64], &zero]).scalar().to_bytes();
    let r = nonce.answer(&world.secrets[0], &c).unwrap();
    let coins = world.coins(&payer, &[0]);
    let header = &Payment::new(&payer, &offer, &coins).unwrap().to_bytes()[..HEADER];
    let one = Scalar::ONE.to_bytes();
    let payment = [header, [kid, zero, b, zero, c, r, one, one].as_flattened()].concat();
    assert_eq!(world.check(&payment).unwrap_err(), CashError::CoinSignature { coin: 1 });
}

#[test]
fn a_bank_cannot_mark_a_coin_with_another_key_or_another_z() {
    let mut world = World::new();
    let owner = identity(&world.account());
    let (key, honest, marked) = (&world.keys[0], &world.secrets[0], &world.secrets[1]);
    let marked_z = Nonce::open(marked, &owner, &mut world.rng).1;
    // The first fails only r·G = a + c·X, and the second only r·M = b + c·Z.
    for signer in [marked, honest] {
        let (nonce, mut opening) = Nonce::open(signer, &owner, &mut world.rng);
        opening[..32].copy_from_slice(&marked_z[..32]);
        let (draft, _) = Draft::blind(key, &owner, &opening, &mut world.rng).unwrap();
        let answer = nonce.answer(signer, draft.challenge().as_bytes()).unwrap();
        assert_eq!(draft.finish(key, &owner, &answer).err(), Some(CashError::Answer));
    }
}

#[test]
fn a_key_has_a_nonzero_point_a_denomination_and_ordered_dates() {
    let secret = SecretKey::generate(&mut World::new().rng);
    assert!(PublicKey::new(&[0; 32], terms(1)).is_err());
    for terms in [terms(0), terms(3), terms(65_536), Terms { ends: [1, 2, 2, 3], ..terms(1) }] {
        assert!(matches!(secret.public_key(terms), Err(CashError::Key(_))));
    }
}

#[test]
fn errors_in_two_responses_do_not_cancel_and_a_bad_coin_is_named() {
    let mut world = World::new();
    let payer = world.account();
    let coins = world.coins(&payer, &[0, 1, 2]);
    let paid = world.pay(&payer, 7, &coins);
    // Fields 4 to 7 of a paid coin are c', r', r1 and r2.
    type Change = fn(Scalar) -> Scalar;
    let changed = |changes: &[(usize, usize, Change)]| {
        let mut bytes = paid.clone();
        for &(coin, field, change) in changes {
            let field = &mut bytes[HEADER + coin * PaidCoin::BYTES + 32 * field..][..32];
            let old = Scalar::from_bytes_mod_order(<[u8; 32]>::try_from(&*field).unwrap());
            field.copy_from_slice(change(old).as_bytes());
        }
        world.check(&bytes).unwrap_err()
    };
    let up: Change = |old| old + Scalar::ONE;
    let down: Change = |old| old - Scalar::ONE;
    let zero: Change = |_| Scalar::ZERO;
    assert_eq!(changed(&[(1, 6, up), (2, 6, down)]), CashError::Response { coin: 2 });
    assert_eq!(changed(&[(0, 7, up), (2, 7, down)]), CashError::Response { coin: 1 });
    // Both commitments are then the identity, which must not upset the encoding of the others.
    assert_eq!(changed(&[(2, 4, zero), (2, 5, zero)]), CashError::CoinSignature { coin: 3 });
}

#[test]
fn errors_aimed_at_the_weights_of_a_payment_do_not_cancel() {
    let mut world = World::new();
    let payer = world.account();
    let coins = world.coins(&payer, &[0, 1]);
    let paid = world.pay(&payer, 3, &coins);
    let field = |coin: usize, index: usize| {
        let start = HEADER + coin * PaidCoin::BYTES + 32 * index;
        start..start + 32
    };
    // The weights that a verifier would draw if it left out r1, r2 or both.
    for (bound, index) in [(&[][..], 6), (&[("r2", 7)], 6), (&[("r1", 6)], 7)] {
        let mut transcript = Transcript::new("blindtab/cash/v1/weights");
        transcript.append("payment", Payment::from_bytes(&paid).unwrap().id());
        for coin in 0..2 {
            for &(name, index) in bound {
                transcript.append(name, &paid[field(coin, index)]);
            }
        }
        let weight = transcript.challenge_weights("weights", 1).into_iter().next().unwrap();
        let mut bytes = paid.clone();
        for (coin, error) in [(0, -Scalar::from(weight)), (1, Scalar::ONE)] {
            let field = &mut bytes[field(coin, index)];
            let old = Scalar::from_bytes_mod_order(<[u8; 32]>::try_from(&*field).unwrap());
            field.copy_from_slice((old + error).as_bytes());
        }
        assert_eq!(world.check(&bytes).unwrap_err(), CashError::Response { coin: 1 });
    }
}

#[test]
fn a_coin_is_finished_and_reclaimed_only_under_the_terms_that_it_names() {
    let mut world = World::new();
    let owner = identity(&world.account());
    let (key, secret) = (&world.keys[0], &world.secrets[0]);
    let same_point = secret.public_key(terms(4)).unwrap();
    let (nonce, opening) = Nonce::open(secret, &owner, &mut world.rng);
    let (draft, _) = Draft::blind(key, &owner, &opening, &mut world.rng).unwrap();
    let answer = nonce.answer(secret, draft.challenge().as_bytes()).unwrap();

    let copy = Draft::from_bytes(&draft.to_bytes()).unwrap();
    assert_eq!(copy.finish(&same_point, &owner, &answer).err(), Some(CashError::Answer));
    let (coin, seed) = draft.finish(key, &owner, &answer).unwrap();
    assert_eq!(coin.reclaim(&same_point, &owner, &seed), Err(CashError::CoinSignature { coin: 1 }));
}
