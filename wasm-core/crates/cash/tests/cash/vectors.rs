//! Frozen bytes of two coins' lives. WASM, the addon and a second implementation read the same file.

use blindtab_cash::guilt;
use blindtab_cash::offer::Bill;
use blindtab_cash::payment::{HeldCoin, Payment};
use blindtab_cash::withdraw::{Draft, Nonce};
use hex::encode;
use serde_json::{Value, json};

use crate::{BANK, World, identity};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/cash.json");

#[test]
fn a_double_spend_gives_the_frozen_bytes() {
    let mut world = World::new();
    let payer = world.account();
    let owner = identity(&payer);
    let (mut held, mut withdrawals) = (Vec::new(), Vec::new());
    for (secret, key) in world.secrets.iter().zip(&world.keys).take(2) {
        let (nonce, opening) = Nonce::open(secret, &owner, &mut world.rng);
        let (draft, spend_key) = Draft::blind(key, &owner, &opening, &mut world.rng).unwrap();
        let (stored, challenge) = (draft.to_bytes(), draft.challenge().to_bytes());
        let answer = nonce.answer(secret, &challenge).unwrap();
        let (coin, seed) = draft.finish(key, &owner, &answer).unwrap();
        withdrawals.push(json!({
            "keySecret": encode(secret.as_bytes()),
            "key": encode(key.to_bytes()),
            "kid": encode(key.id()),
            "opening": encode(opening),
            "draft": encode(stored),
            "challenge": encode(challenge),
            "answer": encode(answer),
            "coin": encode(coin.to_bytes()),
            "id": encode(coin.id()),
            "seed": encode(seed.as_bytes()),
            "spendKey": encode(spend_key.to_bytes()),
        }));
        held.push(HeldCoin { coin, seed, spend_key });
    }

    let paid = [(3, &held[..]), (1, &held[..1])].map(|(amount, coins)| {
        let bill =
            Bill::new(&world.shop, &BANK, (amount, *b"EUR"), b"tea", &mut world.rng).unwrap();
        (Payment::new(&payer, bill.offer(), coins).unwrap().verify(&world.keys).unwrap(), bill)
    });
    let exposure =
        guilt::expose([paid[0].0.payment(), paid[1].0.payment()], &held[0].coin.id()).unwrap();
    let payments = paid.iter().map(|(paid, bill)| {
        json!({
            "bill": encode(bill.to_bytes()),
            "offerId": encode(bill.offer().id()),
            "payment": encode(paid.payment().to_bytes()),
            "id": encode(paid.payment().id()),
            "total": paid.total(),
        })
    });
    let vector = json!({
        "bank": encode(BANK),
        "secret": encode(payer.as_bytes()),
        "account": encode(payer.login_key().public_key()),
        "identity": encode(payer.identity()),
        "registration": encode(payer.register(&BANK, &mut world.rng)),
        "withdrawals": withdrawals,
        "payments": payments.collect::<Value>(),
        "u": encode(exposure.u),
    });
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(PATH, format!("{vector:#}\n")).unwrap();
    }
    let frozen = std::fs::read_to_string(PATH).unwrap();
    assert_eq!(vector, serde_json::from_str::<Value>(&frozen).unwrap());
}
