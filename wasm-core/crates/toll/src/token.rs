//! A token's secrets and its name.
//!
//! id = H(kid, a, b), with a = H(bound, pk) and b = H(account, s). A frame opens a and shows b; a
//! refund opens b and shows a. So a frame hides the account, and a refund hides the slot.

use blindtab_group::codec;
use blindtab_group::signature::SigningKey;
use zeroize::Zeroizing;

use crate::hash::{Seed, hash};
use crate::{Key, MAX_BATCH, TollError, within};

/// What the issuer signs.
pub type Id = [u8; 32];

/// A driver's wallet. Every secret of every token is derived from its seed.
pub struct Holder<'a> {
    seed: &'a [u8; 32],
    account: &'a str,
}

/// One token, but for the issuer's proof.
pub(crate) struct Token {
    pub signer: SigningKey,
    pub s: Zeroizing<[u8; 32]>,
    pub blinding: Seed,
    pub a: [u8; 32],
    pub b: [u8; 32],
    pub id: Id,
}

impl<'a> Holder<'a> {
    /// Takes a random seed of 32 bytes and the account's name.
    pub fn new(seed: &'a [u8], account: &'a str) -> Result<Self, TollError> {
        check_account(account)?;
        Ok(Self { seed: codec::array("wallet seed", seed)?, account })
    }

    /// The ids of `count` tokens from index `first`.
    pub fn ids(&self, key: &Key, first: u32, count: usize) -> Result<Vec<Id>, TollError> {
        Ok(self.tokens(key, first, count)?.iter().map(|token| token.id).collect())
    }

    pub(crate) fn tokens(
        &self,
        key: &Key,
        first: u32,
        count: usize,
    ) -> Result<Vec<Token>, TollError> {
        within("the number of tokens", count, 1, MAX_BATCH)?;
        within("the first token's index", first as usize, 0, u32::MAX as usize - count)?;
        Ok((0..count as u32).map(|offset| self.token(key, first + offset)).collect())
    }

    /// In the `timed` scheme the index is the slot.
    pub(crate) fn token(&self, key: &Key, index: u32) -> Token {
        let fields = [self.seed, key.id(), self.account.as_bytes(), &index.to_le_bytes()];
        let secret = |label| Zeroizing::new(hash(label, &fields));
        let signer = SigningKey::from_bytes(&*secret("one-time-key")).expect("a hash has 32 bytes");
        let s = secret("salt");
        let (a, b) = (a(key, index, &signer.public_key()), b(self.account, &s));
        Token { signer, s, blinding: Seed(secret("blinding")), a, b, id: id(key, &a, &b) }
    }
}

pub(crate) fn check_account(account: &str) -> Result<(), TollError> {
    within("the length of the account's name", account.len(), 1, 128)
}

pub(crate) fn a(key: &Key, slot: u32, pk: &[u8; 32]) -> [u8; 32] {
    hash("a", &[&key.terms().scheme.bound(slot).to_le_bytes(), pk])
}

pub(crate) fn b(account: &str, s: &[u8; 32]) -> [u8; 32] {
    hash("b", &[account.as_bytes(), s])
}

pub(crate) fn id(key: &Key, a: &[u8; 32], b: &[u8; 32]) -> Id {
    hash("id", &[key.id(), a, b])
}
