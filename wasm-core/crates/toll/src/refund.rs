//! Returning unused tokens. An item is (a, s, proof); the operator supplies the account.

use blindtab_group::codec::Reader;

use crate::frame::Frame;
use crate::{Holder, Id, Key, MAX_BATCH, TollError, Verifier, token, within};

/// The most tokens that a wallet returns under one key.
pub const MAX_TOKENS: usize = 100_000;

/// Wallet: an item for each (index, proof). They are sorted by id, since in `timed` the order of
/// the indexes is the order of the slots.
pub fn items(
    key: &Key,
    holder: &Holder,
    tokens: &[(u32, &[u8])],
) -> Result<Vec<Vec<u8>>, TollError> {
    within("the number of tokens", tokens.len(), 0, MAX_TOKENS)?;
    let mut items = Vec::with_capacity(tokens.len());
    for &(index, proof) in tokens {
        key.terms().suite.check_proof_length(proof)?;
        let token = holder.token(key, index);
        items.push((token.id, [&token.a[..], &*token.s, proof].concat()));
    }
    items.sort_unstable();
    Ok(items.into_iter().map(|(_, item)| item).collect())
}

/// An item, read as one of a given account's.
pub struct Item<'a> {
    id: Id,
    b: [u8; 32],
    proof: &'a [u8],
}

impl<'a> Item<'a> {
    /// Rebuilds the id. Under any account but the token's own it is one that nobody signed.
    pub fn from_bytes(key: &Key, account: &str, bytes: &'a [u8]) -> Result<Self, TollError> {
        token::check_account(account)?;
        let length = key.terms().suite.proof_length();
        let mut reader = Reader::exact("refund item", bytes, 64 + length)?;
        let (a, b) = (reader.array()?, token::b(account, reader.array()?));
        Ok(Self { id: token::id(key, a, &b), b, proof: reader.bytes(length)? })
    }

    /// The token's id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// Whether `frame` proves that this token was spent.
    pub fn was_spent_in(&self, frame: &Frame) -> bool {
        frame.id() == &self.id && frame.is_signed()
    }

    /// The stored frame in full, if it spent this token.
    pub fn unpack_frame(&self, key: &Key, packed: &[u8]) -> Result<Option<Frame>, TollError> {
        Ok(Frame::unpack(key, packed, &self.id, self.b, self.proof)?)
    }
}

/// Operator: which items the key issued. The caller drops duplicates, caps the count and looks
/// for ids that were heard.
pub fn check(verifier: &Verifier, items: &[Item]) -> Result<Vec<bool>, TollError> {
    within("the number of refund items", items.len(), 0, MAX_BATCH)?;
    verifier.verify(&items.iter().map(|item| (&item.id, item.proof)).collect::<Vec<_>>())
}
