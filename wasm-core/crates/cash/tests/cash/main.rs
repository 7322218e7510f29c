//! The protocol between honest parties, and against cheats.

#![allow(clippy::unwrap_used)]

mod cheating;
mod ros;
mod story;
mod vectors;

use blindtab_cash::account::{Account, Identity};
use blindtab_cash::key::{PublicKey, SecretKey, Terms};
use blindtab_cash::offer::{Bill, Offer};
use blindtab_cash::payment::{HeldCoin, Payment, VerifiedPayment};
use blindtab_cash::withdraw::{Draft, Nonce};
use blindtab_cash::{CashError, Id};
use blindtab_group::hash::Hash;
use curve25519_dalek::RistrettoPoint;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

const BANK: Id = [7; 32];

fn terms(value: u32) -> Terms {
    Terms { value, currency: *b"EUR", ends: [22_000, 22_060, 22_090, 22_455] }
}

/// The protocol's hash, for provers that do not follow the protocol.
fn hash(label: &str, fields: &[&[u8]]) -> Hash {
    fields.iter().fold(Hash::new(&format!("blindtab/cash/v1/{label}")), Hash::field)
}

fn encode(point: RistrettoPoint) -> [u8; 32] {
    point.compress().to_bytes()
}

fn identity(account: &Account) -> Identity {
    Identity::from_bytes(&account.identity()).unwrap()
}

/// A bank with keys for 1, 2 and 4 cents, and a shop.
struct World {
    rng: ChaCha20Rng,
    secrets: Vec<SecretKey>,
    keys: Vec<PublicKey>,
    shop: Account,
}

impl World {
    fn new() -> Self {
        let mut rng = ChaCha20Rng::seed_from_u64(1);
        let secrets: Vec<_> = (0..3).map(|_| SecretKey::generate(&mut rng)).collect();
        let keys = secrets.iter().zip([1, 2, 4]).map(|(x, value)| x.public_key(terms(value)));
        let keys = keys.collect::<Result<_, _>>().unwrap();
        Self { shop: Account::generate(&mut rng), rng, secrets, keys }
    }

    fn account(&mut self) -> Account {
        Account::generate(&mut self.rng)
    }

    /// A coin worth 2^`power` cents, and the challenge that the bank answered.
    fn withdraw(&mut self, account: &Account, power: usize) -> (HeldCoin, [u8; 32]) {
        let (secret, key, owner) = (&self.secrets[power], &self.keys[power], identity(account));
        let (nonce, opening) = Nonce::open(secret, &owner, &mut self.rng);
        let (draft, spend_key) = Draft::blind(key, &owner, &opening, &mut self.rng).unwrap();
        let challenge = draft.challenge().to_bytes();
        let answer = nonce.answer(secret, &challenge).unwrap();
        let (coin, seed) = draft.finish(key, &owner, &answer).unwrap();
        (HeldCoin { coin, seed, spend_key }, challenge)
    }

    fn coins(&mut self, account: &Account, powers: &[usize]) -> Vec<HeldCoin> {
        powers.iter().map(|power| self.withdraw(account, *power).0).collect()
    }

    fn offer(&mut self, amount: u32) -> Offer {
        let bill = Bill::new(&self.shop, &BANK, (amount, *b"EUR"), b"tea", &mut self.rng);
        bill.unwrap().offer().clone()
    }

    fn pay(&mut self, payer: &Account, amount: u32, coins: &[HeldCoin]) -> Vec<u8> {
        Payment::new(payer, &self.offer(amount), coins).unwrap().to_bytes()
    }

    fn check(&self, payment: &[u8]) -> Result<VerifiedPayment, CashError> {
        Payment::from_bytes(payment)?.verify(&self.keys)
    }
}
