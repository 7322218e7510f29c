//! Times each step of a coin's life, from bytes to bytes, beside one scalar multiplication.

use std::hint::black_box;

use blindtab_bench::fastest;
use blindtab_cash::CashError;
use blindtab_cash::account::{Account, Identity, Registration};
use blindtab_cash::key::{PublicKey, SecretKey, Terms};
use blindtab_cash::offer::Bill;
use blindtab_cash::payment::{HeldCoin, Payment};
use blindtab_cash::withdraw::{Draft, Nonce};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

const ROUNDS: usize = 30;
const REPEATS: u32 = 40;
/// About what a price below 655.36 takes.
const COINS: u32 = 8;

/// A job for `fastest` that runs `step` many times.
fn repeated<T>(mut step: impl FnMut() -> Result<T, CashError>) -> impl FnMut() {
    move || (0..REPEATS).for_each(|_| drop(black_box(step().expect("every party is honest"))))
}

fn main() -> Result<(), CashError> {
    let [mut rng, mut bank_rng, mut round_rng, mut wallet_rng] =
        [1, 2, 3, 4].map(ChaCha20Rng::seed_from_u64);
    let (bank, currency) = ([7; 32], *b"EUR");
    let secret = SecretKey::generate(&mut rng);
    let keys = [secret.public_key(Terms { value: 1, currency, ends: [1, 2, 3, 4] })?];
    let (key, payer) = (&keys[0], Account::generate(&mut rng));
    let (identity, registration) = (payer.identity(), payer.register(&bank, &mut rng));
    let owner = Identity::from_bytes(&identity)?;

    let (mut coins, mut transcript) = (Vec::new(), None);
    for _ in 0..COINS {
        let (nonce, opening) = Nonce::open(&secret, &owner, &mut rng);
        let (draft, spend_key) = Draft::blind(key, &owner, &opening, &mut rng)?;
        let (stored, challenge) = (draft.to_bytes(), draft.challenge().to_bytes());
        let answer = nonce.answer(&secret, &challenge)?;
        let (coin, seed) = draft.finish(key, &owner, &answer)?;
        coins.push(HeldCoin { coin, seed, spend_key });
        transcript = Some((opening, stored, challenge, answer));
    }
    let (opening, draft, challenge, answer) = transcript.expect("there is a coin");
    let bill = Bill::new(&Account::generate(&mut rng), &bank, (1, currency), b"", &mut rng)?;
    let pay = |coins| Ok(Payment::new(&payer, bill.offer(), coins)?.to_bytes());
    let (one, many) = (pay(&coins[..1])?, pay(&coins)?);
    // The bindings decode a key for each denomination of each payment.
    let published = key.to_bytes();
    let check = |payment: &[u8], count: u32| {
        let keys = (0..count).map(|_| PublicKey::from_bytes(&published));
        Payment::from_bytes(payment)?.verify(&keys.collect::<Result<Vec<_>, CashError>>()?)
    };
    let (point, scalar) = (RistrettoPoint::random(&mut rng), Scalar::random(&mut rng));

    let [multiply, register, sign_one, sign_many, withdraw, spend, check_one, check_many] =
        fastest(
            ROUNDS,
            [
                &mut repeated(|| Ok(black_box(scalar) * black_box(point))),
                &mut repeated(|| Registration::verify(&registration)),
                &mut repeated(|| {
                    let owner = Identity::from_bytes(&identity)?;
                    let (nonce, opening) = Nonce::open(&secret, &owner, &mut bank_rng);
                    Ok((opening, nonce.answer(&secret, &challenge)?))
                }),
                &mut repeated(|| {
                    let owner = Identity::from_bytes(&identity)?;
                    let round =
                        Nonce::open_round(&[&secret; COINS as usize], &owner, &mut round_rng);
                    let answers = round.into_iter().map(|(nonce, opening)| {
                        nonce.answer(&secret, &challenge).map(|answer| (opening, answer))
                    });
                    answers.collect::<Result<Vec<_>, CashError>>()
                }),
                &mut repeated(|| {
                    let (blinded, _) = Draft::blind(key, &owner, &opening, &mut wallet_rng)?;
                    Ok((
                        blinded.challenge(),
                        Draft::from_bytes(&draft)?.finish(key, &owner, &answer)?,
                    ))
                }),
                &mut repeated(|| pay(&coins[..1])),
                &mut repeated(|| check(&one, 1)),
                &mut repeated(|| check(&many, COINS)),
            ],
        )
        .map(|timing| timing.cpu_ms / f64::from(REPEATS));

    let figures = serde_json::json!({
        "multiply_ms": multiply,
        "bank_register_ms": register,
        "bank_withdraw_ms": sign_many / f64::from(COINS),
        "bank_withdraw_one_coin_ms": sign_one,
        "wallet_withdraw_ms": withdraw,
        "wallet_pay_ms": spend,
        "check_coin_ms": check_many / f64::from(COINS),
        "check_one_coin_payment_ms": check_one,
    });
    println!("{figures}");
    Ok(())
}
