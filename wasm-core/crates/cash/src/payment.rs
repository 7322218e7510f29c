//! A payment: for each coin, one point (r1, r2) on a line that only its owner knows.
//!
//! ```text
//! d = H(payment id, coin id)    r1 = d·u·s + x1    r2 = d·s + x2    r1·G1 + r2·G2 = d·A + B
//! ```
//!
//! The payment id hashes the offer and every coin's id, so no coin can be moved to another offer,
//! and none can be taken out or put in.

use std::sync::LazyLock;

use blindtab_group::codec::Reader;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::ristretto::VartimeRistrettoPrecomputation;
use curve25519_dalek::traits::{IsIdentity, VartimePrecomputedMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use zeroize::Zeroizing;

use crate::account::Account;
use crate::coin::{Coin, Seed, SpendKey};
use crate::key::PublicKey;
use crate::offer::Offer;
use crate::suite::{self, G1, G2};
use crate::{CashError, Id, VERSION};

/// The most coins in one payment.
pub const MAX_COINS: usize = 64;

static BASES: LazyLock<VartimeRistrettoPrecomputation> =
    LazyLock::new(|| VartimeRistrettoPrecomputation::new([*G1, *G2]));

/// A coin with all that it takes to pay with it.
#[allow(missing_docs)]
pub struct HeldCoin {
    pub coin: Coin,
    pub seed: Seed,
    pub spend_key: SpendKey,
}

/// A coin and its owner's response.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PaidCoin {
    coin: Coin,
    id: Id,
    pub(crate) r1: Scalar,
    pub(crate) r2: Scalar,
}

impl PaidCoin {
    /// The coin, r1 and r2.
    pub const BYTES: usize = Coin::BYTES + 64;

    /// See [`Coin::id`].
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// See [`Coin::kid`].
    pub fn kid(&self) -> &Id {
        self.coin.kid()
    }
}

/// A signed offer and distinct coins in order of id. The coins are not yet checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payment {
    offer: Offer,
    coins: Vec<PaidCoin>,
    id: Id,
}

impl Payment {
    /// Pays an offer. The same coins and offer always give the same bytes. **Any other use of one
    /// of these coins reveals the payer's u.**
    pub fn new(payer: &Account, offer: &Offer, held: &[HeldCoin]) -> Result<Self, CashError> {
        let mut held: Vec<_> = held.iter().map(|held| (held.coin.id(), held)).collect();
        held.sort_by_key(|(id, _)| *id);
        let payment = payment_id(offer, held.iter().map(|(id, _)| *id).collect())?;
        let u = payer.u();
        let coins = held.into_iter().map(|(id, HeldCoin { coin, seed, spend_key })| {
            let ds = Zeroizing::new(challenge(&payment, &id) * *seed.s());
            let [x1, x2] = &*spend_key.0;
            PaidCoin { coin: *coin, id, r1: *ds * *u + x1, r2: *ds + x2 }
        });
        Ok(Self { offer: offer.clone(), coins: coins.collect(), id: payment })
    }

    /// Reads a payment, and checks the offer's signature.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        let mut reader = Reader::new("the payment", bytes);
        reader.version(VERSION)?;
        let [count] = *reader.array()?;
        let offer = Offer::read(&mut reader)?;
        let fields = reader.arrays::<{ PaidCoin::BYTES }>(count.into())?;
        reader.finish()?;
        let read = |bytes: &[u8; PaidCoin::BYTES]| {
            let mut reader = Reader::new("a paid coin", bytes);
            let coin = Coin::from_bytes(reader.bytes(Coin::BYTES)?)?;
            let (r1, r2) = (reader.scalar("a coin's r1")?, reader.scalar("a coin's r2")?);
            Ok(PaidCoin { coin, id: coin.id(), r1, r2 })
        };
        let coins = fields.iter().map(read).collect::<Result<Vec<_>, CashError>>()?;
        let id = payment_id(&offer, coins.iter().map(|coin| coin.id).collect())?;
        Ok(Self { offer, coins, id })
    }

    /// The bytes for the payee.
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = u8::try_from(self.coins.len()).expect("there are at most MAX_COINS");
        let mut bytes = [&[VERSION, count], self.offer.as_bytes()].concat();
        for PaidCoin { coin, r1, r2, .. } in &self.coins {
            bytes.extend([&coin.to_bytes()[..], r1.as_bytes(), r2.as_bytes()].concat());
        }
        bytes
    }

    /// Two payments with one id give each coin the same d, so they are the same payment.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// The offer that it pays.
    pub fn offer(&self) -> &Offer {
        &self.offer
    }

    /// In order of id.
    pub fn coins(&self) -> &[PaidCoin] {
        &self.coins
    }

    /// Checks each coin under its key among `keys`, each response, and the sum.
    pub fn verify(self, keys: &[PublicKey]) -> Result<VerifiedPayment, CashError> {
        let mut signed = Vec::new();
        for (paid, coin) in self.coins.iter().zip(1..) {
            let key = keys.iter().find(|key| key.id() == paid.kid());
            let key = key.ok_or(CashError::UnknownKey { coin })?;
            if key.terms().currency != self.offer.currency() {
                return Err(CashError::Currency { coin });
            }
            signed.push((&paid.coin, key));
        }
        let points = Coin::vartime_verify(&signed)?;
        if !self.vartime_responds(&self.coins, &points) {
            let mut alone = self.coins.chunks(1).zip(points.chunks(1));
            let index = alone.position(|(paid, points)| !self.vartime_responds(paid, points));
            return Err(CashError::Response { coin: index.unwrap_or(0) + 1 });
        }
        let total: u32 = signed.iter().map(|(_, key)| key.terms().value).sum();
        if total < self.offer.amount() {
            return Err(CashError::Underpaid { total, amount: self.offer.amount() });
        }
        Ok(VerifiedPayment { payment: self, total })
    }

    /// Whether r1·G1 + r2·G2 = d·A + B for each of these coins, as one weighted sum.
    fn vartime_responds(&self, coins: &[PaidCoin], points: &[[RistrettoPoint; 2]]) -> bool {
        // Weights are drawn after every response is fixed, so two bad ones cannot cancel.
        let mut transcript = Transcript::new("blindtab/cash/v1/weights");
        transcript.append("payment", &self.id);
        for paid in coins {
            transcript.append("r1", paid.r1.as_bytes()).append("r2", paid.r2.as_bytes());
        }
        let weights = transcript.challenge_weights("weights", coins.len() - 1);
        let weights = std::iter::once(1u128).chain(weights).map(Scalar::from);

        let (mut sums, mut scalars) = ([Scalar::ZERO; 2], Vec::new());
        for (paid, weight) in coins.iter().zip(weights) {
            sums[0] -= weight * paid.r1;
            sums[1] -= weight * paid.r2;
            scalars.extend([weight * challenge(&self.id, &paid.id), weight]);
        }
        BASES.vartime_mixed_multiscalar_mul(sums, scalars, points.as_flattened()).is_identity()
    }
}

/// A payment that holds, unless a key has expired or a coin was spent elsewhere.
#[derive(Debug, Clone)]
pub struct VerifiedPayment {
    payment: Payment,
    total: u32,
}

impl VerifiedPayment {
    /// What was checked.
    pub fn payment(&self) -> &Payment {
        &self.payment
    }

    /// The coins' worth in cents: the offer's amount, or more if the payer had no exact sum.
    pub fn total(&self) -> u32 {
        self.total
    }
}

fn payment_id(offer: &Offer, coins: Vec<Id>) -> Result<Id, CashError> {
    if !(1..=MAX_COINS).contains(&coins.len()) {
        return Err(CashError::CoinCount(coins.len()));
    }
    if !coins.is_sorted_by(|earlier, later| earlier < later) {
        return Err(CashError::CoinOrder);
    }
    Ok(suite::id("payment", &[&offer.id(), coins.as_flattened()]))
}

fn challenge(payment: &Id, coin: &Id) -> Scalar {
    suite::scalar("pay", &[payment, coin])
}
