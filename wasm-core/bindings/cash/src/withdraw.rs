//! Withdrawing a coin, and reclaiming one.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, refusal, rng};
use blindtab_cash::account::Identity;
use blindtab_cash::coin::{Coin, Seed};
use blindtab_cash::key::{PublicKey, SecretKey};
use blindtab_cash::withdraw::{Draft, Nonce, OPENING_BYTES};

use crate::run;

/// The bank's side of one coin's withdrawal. Its nonce cannot be read, and answers once.
#[export]
pub struct SigningSession {
    opening: [u8; OPENING_BYTES],
    secrets: Option<(Nonce, Box<SecretKey>)>,
}

#[export]
impl SigningSession {
    /// Opens a session for the account whose I is `identity`.
    pub fn new(key_secret: &[u8], identity: &[u8]) -> Result<Self> {
        let key = Box::new(SecretKey::from_bytes(key_secret).map_err(coded)?);
        let owner = Identity::from_bytes(identity).map_err(coded)?;
        let (nonce, opening) = Nonce::open(&key, &owner, &mut rng());
        Ok(Self { opening, secrets: Some((nonce, key)) })
    }

    /// Z, a and b.
    pub fn opening(&self) -> Uint8Array {
        bytes(self.opening)
    }

    /// Answers the wallet's challenge, and erases the nonce even if that is malformed.
    pub fn answer(&mut self, challenge: &[u8]) -> Result<Uint8Array> {
        let ended = || refusal("session_ended", "this withdrawal session has ended".into());
        let (nonce, key) = self.secrets.take().ok_or_else(ended)?;
        Ok(bytes(nonce.answer(&key, challenge).map_err(coded)?))
    }

    /// Erases the nonce unused.
    pub fn erase(&mut self) {
        self.secrets = None;
    }
}

/// A session under each of these keys, whose secrets come end to end. It is faster than one by one.
#[export]
pub fn open_sessions(key_secrets: &[u8], identity: &[u8]) -> Result<Vec<SigningSession>> {
    let owner = Identity::from_bytes(identity).map_err(coded)?;
    let mut keys = Vec::new();
    for secret in key_secrets.chunks(32) {
        keys.push(Box::new(SecretKey::from_bytes(secret).map_err(coded)?));
    }
    let borrowed: Vec<&SecretKey> = keys.iter().map(Box::as_ref).collect();
    let round = Nonce::open_round(&borrowed, &owner, &mut rng());
    let mut sessions = Vec::new();
    for ((nonce, opening), key) in round.into_iter().zip(keys) {
        sessions.push(SigningSession { opening, secrets: Some((nonce, key)) });
    }
    Ok(sessions)
}

/// What a wallet stores before it sends the challenge.
#[export(object)]
pub struct BlindedCoin {
    /// For `finishCoin`.
    pub draft: Uint8Array,
    /// For `makePayment`.
    pub spend_key: Uint8Array,
    /// For the bank.
    pub challenge: Uint8Array,
}

/// A coin that the bank has signed.
#[export(object)]
pub struct FinishedCoin {
    /// What the bank will credit once.
    pub id: Uint8Array,
    /// What a payee sees.
    pub coin: Uint8Array,
    /// Shown only to reclaim the coin.
    pub seed: Uint8Array,
}

/// A coin that its owner may reclaim, if the bank answered this challenge.
#[export(object)]
pub struct ReclaimedCoin {
    /// The coin's id.
    pub id: Uint8Array,
    /// What the wallet must have sent when it withdrew the coin.
    pub challenge: Uint8Array,
}

/// Blinds the bank's opening.
#[export]
pub fn blind_coin(key: &[u8], identity: &[u8], opening: &[u8]) -> Result<BlindedCoin> {
    run(|| {
        let (key, owner) = (PublicKey::from_bytes(key)?, Identity::from_bytes(identity)?);
        let (draft, spend_key) = Draft::blind(&key, &owner, opening, &mut rng())?;
        Ok(BlindedCoin {
            draft: bytes(draft.to_bytes()),
            spend_key: bytes(spend_key.to_bytes()),
            challenge: bytes(draft.challenge().as_bytes()),
        })
    })
}

/// Checks the bank's answer and unblinds it.
#[export]
pub fn finish_coin(
    key: &[u8],
    identity: &[u8],
    draft: &[u8],
    answer: &[u8],
) -> Result<FinishedCoin> {
    run(|| {
        let (key, owner) = (PublicKey::from_bytes(key)?, Identity::from_bytes(identity)?);
        let (coin, seed) = Draft::from_bytes(draft)?.finish(&key, &owner, answer)?;
        let seed = bytes(seed.as_bytes());
        Ok(FinishedCoin { id: bytes(coin.id()), coin: bytes(coin.to_bytes()), seed })
    })
}

/// Checks that a coin is signed, and is this account's under this seed.
#[export]
pub fn check_reclaim(
    key: &[u8],
    identity: &[u8],
    coin: &[u8],
    seed: &[u8],
) -> Result<ReclaimedCoin> {
    run(|| {
        let (key, owner) = (PublicKey::from_bytes(key)?, Identity::from_bytes(identity)?);
        let coin = Coin::from_bytes(coin)?;
        let challenge = coin.reclaim(&key, &owner, &Seed::from_bytes(seed)?)?;
        Ok(ReclaimedCoin { id: bytes(coin.id()), challenge: bytes(challenge) })
    })
}
