//! Bills, payments and proofs of guilt. A list of keys or coins is their bytes, end to end.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, rng};
use blindtab_cash::account::{Account, Registration};
use blindtab_cash::coin::{Coin, Seed, SpendKey};
use blindtab_cash::key::PublicKey;
use blindtab_cash::offer::{Bill, Offer};
use blindtab_cash::payment::{HeldCoin, Payment, VerifiedPayment};
use blindtab_cash::{CashError, guilt};

use crate::{array, run};

/// An offer that its payee signed.
#[export(object)]
pub struct OfferTerms {
    /// Its hash.
    pub id: Uint8Array,
    /// The bank whose coins it takes.
    pub bank: Uint8Array,
    /// The account to credit.
    pub payee: Uint8Array,
    /// In cents.
    pub amount: u32,
    /// An ISO 4217 code.
    pub currency: String,
}

impl From<&Offer> for OfferTerms {
    fn from(offer: &Offer) -> Self {
        Self {
            id: bytes(offer.id()),
            bank: bytes(offer.bank()),
            payee: bytes(offer.payee()),
            amount: offer.amount(),
            currency: String::from_utf8_lossy(&offer.currency()).into_owned(),
        }
    }
}

/// What a bill says.
#[export(object)]
pub struct BillTerms {
    /// What the bank will see.
    pub offer: OfferTerms,
    /// What it will not.
    pub context: Uint8Array,
}

/// A coin of a payment.
#[export(object)]
pub struct CoinName {
    /// The coin's id.
    pub id: Uint8Array,
    /// Its key's.
    pub kid: Uint8Array,
}

/// What a payment says. Only the offer is checked.
#[export(object)]
pub struct PaymentTerms {
    /// The hash of the offer and the coins' ids.
    pub id: Uint8Array,
    /// The offer that it pays.
    pub offer: OfferTerms,
    /// In order of id.
    pub coins: Vec<CoinName>,
}

/// What a double spend reveals.
#[export(object)]
pub struct Exposure {
    /// The spender's secret.
    pub u: Uint8Array,
    /// The spender's I.
    pub identity: Uint8Array,
}

/// Signs an offer, with a fresh nonce and salt.
#[export]
pub fn make_bill(
    secret: &[u8],
    bank: &[u8],
    amount: u32,
    currency: String,
    context: &[u8],
) -> Result<Uint8Array> {
    let bank = array("the bank's id", bank)?;
    let price = (amount, array("the currency", currency.as_bytes())?);
    let bill = run(|| Bill::new(&Account::from_bytes(secret)?, &bank, price, context, &mut rng()))?;
    Ok(bytes(bill.to_bytes()))
}

/// Checks a bill's signature and context.
#[export]
pub fn read_bill(bill: &[u8]) -> Result<BillTerms> {
    let bill = Bill::from_bytes(bill).map_err(coded)?;
    Ok(BillTerms { offer: bill.offer().into(), context: bytes(bill.context()) })
}

/// Pays a bill. Each of `coins` is a coin, its seed and its spend key.
#[export]
pub fn make_payment(secret: &[u8], bill: &[u8], coins: &[u8]) -> Result<Uint8Array> {
    let read = |held: &[u8]| {
        let (coin, secrets) = held.split_at(Coin::BYTES.min(held.len()));
        let (seed, spend_key) = secrets.split_at(secrets.len().min(32));
        let (coin, seed) = (Coin::from_bytes(coin)?, Seed::from_bytes(seed)?);
        Ok(HeldCoin { coin, seed, spend_key: SpendKey::from_bytes(spend_key)? })
    };
    run(|| {
        let held = coins.chunks(Coin::BYTES + 32 + SpendKey::BYTES).map(read);
        let held = held.collect::<std::result::Result<Vec<_>, CashError>>()?;
        let (payer, bill) = (Account::from_bytes(secret)?, Bill::from_bytes(bill)?);
        Ok(bytes(Payment::new(&payer, bill.offer(), &held)?.to_bytes()))
    })
}

/// Reads a payment, to learn which keys `verifyPayment` needs.
#[export]
pub fn read_payment(payment: &[u8]) -> Result<PaymentTerms> {
    let payment = Payment::from_bytes(payment).map_err(coded)?;
    let coins = payment.coins().iter();
    let coins =
        coins.map(|coin| CoinName { id: bytes(coin.id()), kid: bytes(coin.kid()) }).collect();
    Ok(PaymentTerms { id: bytes(payment.id()), offer: payment.offer().into(), coins })
}

fn verified(payment: &[u8], keys: &[u8]) -> Result<VerifiedPayment> {
    run(|| {
        let keys = keys.chunks(PublicKey::BYTES).map(PublicKey::from_bytes);
        Payment::from_bytes(payment)?.verify(&keys.collect::<std::result::Result<Vec<_>, _>>()?)
    })
}

/// Checks all of a payment but its keys' dates, and gives its worth in cents.
#[export]
pub fn verify_payment(payment: &[u8], keys: &[u8]) -> Result<u32> {
    Ok(verified(payment, keys)?.total())
}

/// Extracts the owner of a coin that is in two different payments, both verified already.
#[export]
pub fn expose_spender(first: &[u8], second: &[u8], coin: &[u8]) -> Result<Exposure> {
    let read = |payment| Payment::from_bytes(payment).map_err(coded);
    let payments = [&read(first)?, &read(second)?];
    let exposure = guilt::expose(payments, &array("the coin's id", coin)?).map_err(coded)?;
    Ok(Exposure { u: bytes(exposure.u), identity: bytes(exposure.identity) })
}

/// Checks that the registered account paid a coin twice.
#[export]
pub fn verify_guilt(
    registration: &[u8],
    first: &[u8],
    second: &[u8],
    keys: &[u8],
    coin: &[u8],
    u: &[u8],
) -> Result<()> {
    let payments = [&verified(first, keys)?, &verified(second, keys)?];
    let coin = array("the coin's id", coin)?;
    run(|| guilt::verify(&Registration::verify(registration)?, payments, &coin, u))
}
