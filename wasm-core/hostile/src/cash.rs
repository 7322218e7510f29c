//! Registration, each step of a withdrawal, bills, payments and reclaims.

use blindtab_cash::account::{Identity, Registration};
use blindtab_cash::coin::{Coin, Seed};
use blindtab_cash::guilt;
use blindtab_cash::key::{PublicKey, SecretKey};
use blindtab_cash::offer::Bill;
use blindtab_cash::payment::Payment;
use blindtab_cash::withdraw::{Draft, Nonce};

use crate::{Target, array, bytes, honest, keep, rng, vectors};

pub fn targets() -> Vec<Target> {
    let file = vectors("cash");
    let (withdrawal, paid) = (&file["withdrawals"][0], &file["payments"][0]);
    let field = |name| bytes(&withdrawal[name]);
    let keys = keep(
        [0, 1].map(|at| honest(PublicKey::from_bytes(bytes(&file["withdrawals"][at]["key"])))),
    );
    let (key, owner) = (&keys[0], keep(honest(Identity::from_bytes(bytes(&file["identity"])))));
    let secret = honest(SecretKey::from_bytes(field("keySecret")));
    let (draft, answer, coin_id) = (field("draft"), field("answer"), array(&withdrawal["id"]));
    let seed = honest(Seed::from_bytes(field("seed")));
    let again = honest(Payment::from_bytes(bytes(&file["payments"][1]["payment"])));
    let finishes = move |draft: &[u8], answer: &[u8]| {
        Draft::from_bytes(draft).is_ok_and(|draft| draft.finish(key, owner, answer).is_ok())
    };

    vec![
        Target::new("registration", bytes(&file["registration"]), |input| {
            Registration::verify(input).is_ok()
        })
        .strict(),
        Target::new("key", field("key"), |input| PublicKey::from_bytes(input).is_ok()),
        Target::new("opening", field("opening"), |input| {
            Draft::blind(key, owner, input, &mut rng()).is_ok()
        }),
        Target::new("challenge", field("challenge"), move |input| {
            Nonce::open(&secret, owner, &mut rng()).0.answer(&secret, input).is_ok()
        }),
        Target::new("answer", answer, move |input| finishes(draft, input)).strict(),
        Target::new("draft", draft, move |input| finishes(input, answer)),
        Target::new("reclaimed-coin", field("coin"), move |input| {
            Coin::from_bytes(input).is_ok_and(|coin| coin.reclaim(key, owner, &seed).is_ok())
        })
        .strict(),
        Target::new("bill", bytes(&paid["bill"]), |input| Bill::from_bytes(input).is_ok()).strict(),
        Target::new("payment", bytes(&paid["payment"]), move |input| {
            Payment::from_bytes(input).is_ok_and(|payment| {
                let _ = guilt::expose([&payment, &again], &coin_id);
                payment.verify(keys).is_ok()
            })
        })
        .strict(),
    ]
}
