//! Getting tokens: one request and one reply.
//!
//! The wallet keeps nothing between the two but the range of indexes that it asked for. In `spot`
//! the request opens each token, and the blinding is derived from the id, so both sides know it
//! and the suites need no second, unblinded form.

use blindtab_group::codec::Reader;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::hash::{Seed, hash};
use crate::suite::{self, Hidden, rsa};
use crate::token::{self, Token};
use crate::{Holder, Id, Key, MAX_BATCH, Scheme, Suite, TollError, VERSION, within};

/// Wallet: asks for `count` tokens from index `first`. The same call gives the same bytes.
pub fn request(key: &Key, holder: &Holder, first: u32, count: usize) -> Result<Vec<u8>, TollError> {
    let tokens = holder.tokens(key, first, count)?;
    let body = match key.terms().scheme {
        Scheme::Spot => tokens.iter().flat_map(|token| [token.a, *token.s]).flatten().collect(),
        _ => suite::blind(key, &hide(key, tokens))?,
    };
    Ok(message(count, &body))
}

/// Wallet: checks the reply against the published key and gives each token's proof.
pub fn finish(
    key: &Key,
    holder: &Holder,
    first: u32,
    count: usize,
    reply: &[u8],
) -> Result<Vec<Vec<u8>>, TollError> {
    let suite = key.terms().suite;
    let (found, body) = read("token reply", reply, |count| suite.reply_length(count))?;
    if found != count {
        return Err(TollError::Proof);
    }
    suite::finalize(key, &hide(key, holder.tokens(key, first, count)?), body)
}

/// How many tokens a request asks for. It checks the length and does no group arithmetic.
pub fn count(key: &Key, request: &[u8]) -> Result<usize, TollError> {
    Ok(read_request(key, request)?.0)
}

/// A request as the issuer holds it.
pub struct Request<'a> {
    key: &'a Key,
    blinded: Vec<u8>,
    ids: Vec<Id>,
}

impl<'a> Request<'a> {
    /// Reads a request that `account` sent.
    pub fn from_bytes(key: &'a Key, account: &str, bytes: &[u8]) -> Result<Self, TollError> {
        token::check_account(account)?;
        let (_, body) = read_request(key, bytes)?;
        if key.terms().scheme != Scheme::Spot {
            return Ok(Self { key, blinded: body.to_vec(), ids: Vec::new() });
        }
        let ids: Vec<_> = (body.as_chunks::<32>().0.as_chunks().0.iter())
            .map(|[a, s]| token::id(key, a, &token::b(account, s)))
            .collect();
        let open: Vec<_> = ids.iter().copied().map(in_the_open).collect();
        Ok(Self { key, blinded: suite::blind(key, &open)?, ids })
    }

    /// The tokens' ids in `spot`. The other schemes give none.
    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    /// The reply under a `voprf` or `bls` key.
    pub fn sign(&self, secret: &[u8], rng: &mut impl CryptoRng) -> Result<Vec<u8>, TollError> {
        let count = self.blinded.len() / self.key.terms().suite.element_length();
        Ok(message(count, &suite::sign(self.key, secret, &self.blinded, rng)?))
    }

    /// The numbers that an RSA key must raise to its private exponent. That step is left to the
    /// host, whose library is several times faster and has been hardened against timing attacks.
    pub fn rsa_inputs(&self) -> Result<Vec<&[u8]>, TollError> {
        let key = rsa_key(self.key)?;
        let inputs = self.blinded.chunks(key.length());
        inputs.map(|input| key.integer("blinded token", input).map(|_| input)).collect()
    }
}

/// The reply under an RSA key, once each signature raised to e gives its input back. One faulty
/// signature would let its receiver factor the modulus.
pub fn rsa_reply(
    key: &Key,
    inputs: &[impl AsRef<[u8]>],
    signatures: &[impl AsRef<[u8]>],
) -> Result<Vec<u8>, TollError> {
    within("the number of tokens", inputs.len(), 1, MAX_BATCH)?;
    let key = rsa_key(key)?;
    let mut pairs = inputs.iter().zip(signatures);
    if inputs.len() != signatures.len()
        || !pairs.all(|(input, signature)| key.is_root(signature.as_ref(), input.as_ref()))
    {
        return Err(TollError::Key("the RSA private key gave a signature that does not verify"));
    }
    let body: Vec<&[u8]> = signatures.iter().map(AsRef::as_ref).collect();
    Ok(message(inputs.len(), &body.concat()))
}

fn rsa_key(key: &Key) -> Result<rsa::PublicKey, TollError> {
    match key.terms().suite {
        Suite::Rsa2048 | Suite::Rsa3072 => rsa::PublicKey::from_modulus(&key.terms().public_key),
        _ => Err(TollError::Key("this is not an RSA key")),
    }
}

fn hide(key: &Key, tokens: Vec<Token>) -> Vec<Hidden> {
    let hide = |token: &Token| match key.terms().scheme {
        Scheme::Spot => in_the_open(token.id),
        _ => Hidden { id: token.id, blinding: token.blinding.clone() },
    };
    tokens.iter().map(hide).collect()
}

fn in_the_open(id: Id) -> Hidden {
    Hidden { id, blinding: Seed(Zeroizing::new(hash("open", &[&id]))) }
}

fn message(count: usize, body: &[u8]) -> Vec<u8> {
    [&[VERSION], (count as u16).to_le_bytes().as_slice(), body].concat()
}

fn read_request<'a>(key: &Key, bytes: &'a [u8]) -> Result<(usize, &'a [u8]), TollError> {
    let terms = key.terms();
    let item = if terms.scheme == Scheme::Spot { 64 } else { terms.suite.element_length() };
    read("token request", bytes, |count| count * item)
}

fn read<'a>(
    what: &'static str,
    bytes: &'a [u8],
    length: impl Fn(usize) -> usize,
) -> Result<(usize, &'a [u8]), TollError> {
    let mut reader = Reader::new(what, bytes);
    reader.version(VERSION)?;
    let count = usize::from(u16::from_le_bytes(*reader.array()?));
    within("the number of tokens", count, 1, MAX_BATCH)?;
    let body = reader.bytes(length(count))?;
    reader.finish()?;
    Ok((count, body))
}
