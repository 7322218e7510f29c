//! The driver's side.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, refusal};
use blindtab_toll::frame::Frame;
use blindtab_toll::{Cell, Holder, issue, refund};
use zeroize::Zeroizing;

use crate::{TollKey, owned, second, word};

/// A wallet's seed and its account.
#[export]
pub struct TollHolder {
    seed: Zeroizing<Vec<u8>>,
    account: String,
}

#[export]
impl TollHolder {
    /// Takes 32 random bytes.
    pub fn new(seed: &[u8], account: String) -> Result<Self> {
        Holder::new(seed, &account).map_err(coded)?;
        Ok(Self { seed: seed.to_vec().into(), account })
    }

    /// Asks for `count` tokens from index `first`.
    pub fn request(&self, key: &TollKey, first: f64, count: f64) -> Result<Uint8Array> {
        let (first, count) = range(first, count)?;
        issue::request(&key.key, &self.holder()?, first, count).map(bytes).map_err(coded)
    }

    /// Each token's proof. Throws `bad_proof`.
    pub fn finish(
        &self,
        key: &TollKey,
        first: f64,
        count: f64,
        reply: &[u8],
    ) -> Result<Vec<Uint8Array>> {
        let (first, count) = range(first, count)?;
        let proofs = issue::finish(&key.key, &self.holder()?, first, count, reply);
        Ok(proofs.map_err(coded)?.iter().map(bytes).collect())
    }

    /// Each token's id.
    pub fn ids(&self, key: &TollKey, first: f64, count: f64) -> Result<Vec<Uint8Array>> {
        let (first, count) = range(first, count)?;
        Ok(self.holder()?.ids(&key.key, first, count).map_err(coded)?.iter().map(bytes).collect())
    }

    /// The frame that spends a token at this time and place.
    pub fn frame(
        &self,
        key: &TollKey,
        index: f64,
        proof: &[u8],
        time: f64,
        lat: f64,
        lon: f64,
    ) -> Result<Uint8Array> {
        let (index, cell) = (word("a token's index", index)?, Cell::at(lat, lon).map_err(coded)?);
        let frame = Frame::new(&key.key, &self.holder()?, index, proof, second(time)?, cell);
        Ok(bytes(frame.map_err(coded)?.to_bytes()))
    }

    /// The items that return these tokens, sorted by id.
    pub fn refund(
        &self,
        key: &TollKey,
        indexes: &[f64],
        proofs: Vec<Uint8Array>,
    ) -> Result<Vec<Uint8Array>> {
        if indexes.len() != proofs.len() {
            return Err(refusal("bad_length", "each token needs one proof".into()));
        }
        let proofs = owned(&proofs);
        let tokens = (indexes.iter().zip(&proofs))
            .map(|(&index, proof)| Ok((word("a token's index", index)?, proof.as_slice())))
            .collect::<Result<Vec<_>>>()?;
        let items = refund::items(&key.key, &self.holder()?, &tokens).map_err(coded)?;
        Ok(items.iter().map(bytes).collect())
    }

    fn holder(&self) -> Result<Holder<'_>> {
        Holder::new(&self.seed, &self.account).map_err(coded)
    }
}

fn range(first: f64, count: f64) -> Result<(u32, usize)> {
    Ok((word("a token's index", first)?, word("the number of tokens", count)? as usize))
}
