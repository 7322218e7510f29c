//! What honest parties get, and what a double spender gets.

use blindtab_cash::account::Registration;
use blindtab_cash::key::SecretKey;
use blindtab_cash::payment::Payment;
use blindtab_cash::withdraw::Nonce;
use blindtab_cash::{CashError, guilt};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

use crate::{BANK, World, identity};

#[test]
fn a_coin_pays_once_in_private_and_twice_by_name() {
    let mut world = World::new();
    let (payer, other) = (world.account(), world.account());
    let [registration, innocent] = [&payer, &other]
        .map(|account| Registration::verify(&account.register(&BANK, &mut world.rng)).unwrap());
    let coins = world.coins(&payer, &[0, 1, 2]);

    let first = world.pay(&payer, 7, &coins);
    let first = world.check(&first).unwrap();
    assert_eq!(first.total(), 7);
    let (shared, unshared) = (coins[2].coin.id(), coins[0].coin.id());
    assert!(guilt::expose([first.payment(); 2], &shared).is_err());

    let second = world.pay(&payer, 4, &coins[2..]);
    let both = [&first, &world.check(&second).unwrap()];
    let exposure = guilt::expose(both.map(|paid| paid.payment()), &shared).unwrap();
    assert_eq!(exposure.identity, payer.identity());
    assert_eq!(guilt::verify(&registration, both, &shared, &exposure.u), Ok(()));

    let refusal = |cause| Err(CashError::Guilt(cause));
    assert_eq!(
        guilt::verify(&innocent, both, &shared, &exposure.u),
        refusal("the coin is not this account's")
    );
    assert_eq!(
        guilt::verify(&registration, both, &shared, &[1; 32]),
        refusal("the payments reveal another u")
    );
    assert_eq!(
        guilt::verify(&registration, both, &unshared, &exposure.u),
        refusal("the coin is not in both payments")
    );
}

#[test]
fn the_same_coins_and_offer_give_the_same_bytes_in_any_order() {
    let mut world = World::new();
    let payer = world.account();
    let (mut coins, offer) = (world.coins(&payer, &[0, 1, 2]), world.offer(7));
    let first = Payment::new(&payer, &offer, &coins).unwrap();
    coins.reverse();
    assert_eq!(first.to_bytes(), Payment::new(&payer, &offer, &coins).unwrap().to_bytes());
    assert_eq!(Payment::from_bytes(&first.to_bytes()), Ok(first));
}

#[test]
fn a_payment_may_be_over_its_offer_but_not_under() {
    let mut world = World::new();
    let payer = world.account();
    let coins = world.coins(&payer, &[2]);
    let (over, under) = (world.pay(&payer, 3, &coins), world.pay(&payer, 5, &coins));
    assert_eq!(world.check(&over).unwrap().total(), 4);
    assert_eq!(world.check(&under).unwrap_err(), CashError::Underpaid { total: 4, amount: 5 });
}

#[test]
fn only_its_owner_and_seed_lead_a_coin_back_to_its_withdrawal() {
    let mut world = World::new();
    let (payer, other) = (world.account(), world.account());
    let ((held, challenge), (second, _)) = (world.withdraw(&payer, 0), world.withdraw(&payer, 0));
    let (key, owner) = (&world.keys[0], identity(&payer));

    assert_eq!(held.coin.reclaim(key, &owner, &held.seed), Ok(challenge));
    assert_eq!(held.coin.reclaim(key, &identity(&other), &held.seed), Err(CashError::NotOwner));
    assert_eq!(held.coin.reclaim(key, &owner, &second.seed), Err(CashError::NotOwner));
    assert_eq!(
        held.coin.reclaim(&world.keys[1], &owner, &held.seed),
        Err(CashError::CoinSignature { coin: 1 })
    );
}

#[test]
fn a_round_gives_the_same_bytes_as_its_sessions_one_by_one() {
    let mut world = World::new();
    let owner = identity(&world.account());
    for count in [0, 1, 4, 7, 16] {
        let keys: Vec<&SecretKey> = world.secrets.iter().cycle().take(count).collect();
        let [mut one, mut other] = [5, 5].map(ChaCha20Rng::seed_from_u64);
        let round = Nonce::open_round(&keys, &owner, &mut one);
        assert_eq!(round.len(), count);
        for ((nonce, opening), key) in round.into_iter().zip(keys) {
            let (alone, expected) = Nonce::open(key, &owner, &mut other);
            assert_eq!(opening, expected);
            assert_eq!(nonce.answer(key, &[1; 32]).unwrap(), alone.answer(key, &[1; 32]).unwrap());
        }
    }
}
