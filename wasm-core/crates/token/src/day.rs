//! Day tokens. Once an epoch a device gets, for each day left, one token that admits a ballot and
//! one that admits a fetch. The server cannot link a token to the device that asked for it.
//!
//! A token is a random nonce and its [`poprf`] output. The public input names the manifest, the
//! day and the purpose, so a token is good for those alone. `docs/trustee-protocol.md` has the
//! formats.

use std::str::FromStr;

use blindtab_group::codec::Reader;
use curve25519_dalek::Scalar;
use rand_core::CryptoRng;
use sha2::{Digest, Sha512};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::{Blind, Element, Evaluation, SecretKey, TokenError, poprf, within};

/// The most days that one request covers.
pub const MAX_DAYS: usize = 31;

const VERSION: u8 = 1;
const NONCE: usize = 32;
const PURPOSES: [Purpose; 2] = [Purpose::Ballot, Purpose::Fetch];

/// A nonce and its output.
pub type Token = [u8; NONCE + 64];

/// What a token admits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// One ballot.
    Ballot = 0,
    /// One request for creatives.
    Fetch = 1,
}

impl FromStr for Purpose {
    type Err = TokenError;

    fn from_str(name: &str) -> Result<Self, TokenError> {
        match name {
            "ballot" => Ok(Self::Ballot),
            "fetch" => Ok(Self::Fetch),
            _ => Err(TokenError::Purpose),
        }
    }
}

/// One day's tokens.
#[allow(missing_docs)]
pub struct DayTokens {
    pub day: u32,
    pub ballot: Token,
    pub fetch: Token,
}

/// A device's request while it waits for the reply. Store it before sending.
pub struct AwaitingTokens(Vec<Blind>);

impl AwaitingTokens {
    /// Draws and blinds the nonces for `days` days.
    pub fn new(days: usize, rng: &mut impl CryptoRng) -> Result<Self, TokenError> {
        check_days(days)?;
        let mut nonces = Zeroizing::new(vec![[0; NONCE]; PURPOSES.len() * days]);
        rng.fill_bytes(nonces.as_flattened_mut());
        Ok(Self(poprf::blind(&nonces, rng)?))
    }

    /// The bytes to send.
    pub fn request(&self) -> Vec<u8> {
        let mut out = start(self.days(), 32);
        out.extend(self.0.iter().flat_map(|blind| *blind.element().as_bytes()));
        out
    }

    /// The bytes to store. They link the tokens to the request, so they stay on the device.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut out = Zeroizing::new(start(self.days(), NONCE + Blind::OVERHEAD));
        self.0.iter().for_each(|blind| blind.write(&mut out));
        out
    }

    /// Reads what [`AwaitingTokens::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TokenError> {
        read_list("stored token request", bytes, |reader| Blind::read(reader, NONCE)).map(Self)
    }

    /// Checks every proof in the reply and uncovers the tokens.
    pub fn finish(
        self,
        public_key: Element,
        manifest_id: &[u8; 32],
        first_day: u32,
        reply: &[u8],
    ) -> Result<Vec<DayTokens>, TokenError> {
        let evaluations = read_list("token reply", reply, |reader| Evaluation::read(reader, 1))?;
        if evaluations.len() != self.0.len() {
            return Err(TokenError::Proof);
        }
        let terms = terms(first_day, self.days())?;
        let mut tokens = Zeroizing::new(vec![[0; size_of::<Token>()]; self.0.len()]);
        for (i, (day, purpose)) in terms.enumerate() {
            let info = info(manifest_id, day, purpose);
            let output = poprf::finalize(public_key, &info, &self.0[i..=i], &evaluations[i])?;
            tokens[i][..NONCE].copy_from_slice(self.0[i].input());
            tokens[i][NONCE..].copy_from_slice(&output[0]);
        }
        Ok((tokens.as_chunks().0.iter().zip(first_day..=u32::MAX))
            .map(|(&[ballot, fetch], day)| DayTokens { day, ballot, fetch })
            .collect())
    }

    fn days(&self) -> usize {
        self.0.len() / PURPOSES.len()
    }
}

/// A request as the server holds it.
pub struct Request(Vec<Element>);

impl Request {
    /// Decodes a request.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TokenError> {
        let element = |reader: &mut Reader| Element::from_bytes("blinded token", reader.bytes(32)?);
        read_list("token request", bytes, element).map(Self)
    }

    /// How many days it asks for.
    pub fn days(&self) -> usize {
        self.0.len() / PURPOSES.len()
    }

    /// The reply. The same request always gets the same bytes, so a server need not store them.
    pub fn issue(
        &self,
        key: &SecretKey,
        manifest_id: &[u8; 32],
        first_day: u32,
    ) -> Result<Vec<u8>, TokenError> {
        let mut out = start(self.days(), Evaluation::length(1));
        for ((day, purpose), blinded) in terms(first_day, self.days())?.zip(&self.0) {
            let info = info(manifest_id, day, purpose);
            // As in Ed25519, the nonce hashes the key and all that the proof speaks of.
            let hash = Sha512::new_with_prefix(b"blindtab/day-token-nonce/v1")
                .chain_update(key.as_bytes())
                .chain_update(&info)
                .chain_update(blinded.as_bytes());
            let nonce = Zeroizing::new(Scalar::from_hash(hash));
            poprf::blind_evaluate_with(key, &info, &[*blinded], &nonce)?.write(&mut out);
        }
        Ok(out)
    }
}

/// Whether `token` was issued under this key for this manifest, day and purpose. The caller
/// remembers which nonces are spent.
pub fn check(
    key: &SecretKey,
    manifest_id: &[u8; 32],
    day: u32,
    purpose: Purpose,
    token: &[u8],
) -> bool {
    token.split_at_checked(NONCE).is_some_and(|(nonce, output)| {
        poprf::evaluate(key, &info(manifest_id, day, purpose), nonce)
            .is_ok_and(|expected| expected.ct_eq(output).into())
    })
}

fn info(manifest_id: &[u8; 32], day: u32, purpose: Purpose) -> Vec<u8> {
    [b"blindtab/day-token/v1".as_slice(), manifest_id, &day.to_le_bytes(), &[purpose as u8]]
        .concat()
}

/// The day and purpose of each token, in the order of every message.
fn terms(first_day: u32, days: usize) -> Result<impl Iterator<Item = (u32, Purpose)>, TokenError> {
    within("the first day", first_day as usize, 0, u32::MAX as usize - days)?;
    Ok((first_day..).take(days).flat_map(|day| PURPOSES.map(|purpose| (day, purpose))))
}

fn check_days(days: usize) -> Result<(), TokenError> {
    within("the number of days", days, 1, MAX_DAYS)
}

/// Begins a message with room for all its items, so that growing it leaves no copy of a secret.
fn start(days: usize, item_length: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(2 + days * PURPOSES.len() * item_length);
    out.extend([VERSION, days as u8]);
    out
}

/// Reads a version, a number of days, and one item for each token.
fn read_list<T>(
    what: &'static str,
    bytes: &[u8],
    read: impl Fn(&mut Reader) -> Result<T, TokenError>,
) -> Result<Vec<T>, TokenError> {
    let mut reader = Reader::new(what, bytes);
    reader.version(VERSION)?;
    let days = usize::from(reader.array::<1>()?[0]);
    check_days(days)?;
    let mut items = Vec::with_capacity(days * PURPOSES.len());
    for _ in 0..days * PURPOSES.len() {
        items.push(read(&mut reader)?);
    }
    reader.finish()?;
    Ok(items)
}
