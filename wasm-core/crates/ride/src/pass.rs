//! Passes: each opens one anonymous request or driver session, so that probing is rationed.
//!
//! A pass is a POPRF token (RFC 9497) on a one-time signing key. The operator issues it to an
//! account without seeing the key, and later cannot tell which account spends it. The public input
//! holds the [`Terms`], so one published key serves every role, day and band.

use std::str::FromStr;

use blindtab_group::codec::{self, Reader};
use blindtab_group::signature::SigningKey;
use blindtab_token::{Blind, Element, Evaluation, Output, SecretKey, poprf};
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::error::within;
use crate::{RideError, VERSION};

/// The most passes in one request.
pub const MAX_PASSES: usize = 256;
/// Reputation bands are numbered from 0 to one less than this.
pub const BANDS: usize = 3;

/// Who may spend a pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Rider = 0,
    Driver = 1,
}

impl FromStr for Role {
    type Err = RideError;

    fn from_str(name: &str) -> Result<Self, RideError> {
        match name {
            "rider" => Ok(Self::Rider),
            "driver" => Ok(Self::Driver),
            _ => Err(RideError::Request("the role is rider or driver")),
        }
    }
}

/// All that a spent pass says of its holder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Terms {
    pub role: Role,
    pub day: u32,
    pub band: u32,
}

impl Terms {
    fn info(self) -> Result<Vec<u8>, RideError> {
        within("the reputation band", self.band as usize, 0, BANDS - 1)?;
        let label = b"blindtab/ride/pass/v1".as_slice();
        Ok([label, &[self.role as u8], &self.day.to_le_bytes(), &[self.band as u8]].concat())
    }
}

/// To spend it, show the token and the public key, and sign with the key.
#[allow(missing_docs)]
pub struct Pass {
    pub key: SigningKey,
    pub token: [u8; 32],
}

/// Passes that wait for the operator's response.
pub struct Pending {
    keys: Vec<SigningKey>,
    blinds: Vec<Blind>,
}

impl Pending {
    /// Draws `count` keys, and gives the request to send.
    pub fn request(count: usize, rng: &mut impl CryptoRng) -> Result<(Self, Vec<u8>), RideError> {
        check_count(count)?;
        let keys: Vec<_> = (0..count).map(|_| SigningKey::generate(rng)).collect();
        let inputs: Vec<_> = keys.iter().map(SigningKey::public_key).collect();
        let blinds = poprf::blind(&inputs, rng)?;
        let mut request = header(count, 32);
        request.extend(blinds.iter().flat_map(|blind| *blind.element().as_bytes()));
        Ok((Self { keys, blinds }, request))
    }

    /// The state to save.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(header(self.keys.len(), 64 + Blind::OVERHEAD));
        for (key, blind) in self.keys.iter().zip(&self.blinds) {
            bytes.extend(key.as_bytes());
            blind.write(&mut bytes);
        }
        bytes
    }

    /// Resumes from saved state.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RideError> {
        let mut reader = Reader::new("the pending passes", bytes);
        let count = read_header(&mut reader)?;
        let (mut keys, mut blinds) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for _ in 0..count {
            keys.push(SigningKey::from_bytes(reader.bytes(32)?)?);
            blinds.push(Blind::read(&mut reader, 32)?);
        }
        reader.finish()?;
        Ok(Self { keys, blinds })
    }

    /// Checks that the operator used its published key and these terms, and so tagged nobody.
    pub fn finish(
        self,
        public_key: Element,
        terms: Terms,
        response: &[u8],
    ) -> Result<Vec<Pass>, RideError> {
        let mut reader = Reader::new("the issued passes", response);
        reader.version(VERSION)?;
        let evaluation = Evaluation::read(&mut reader, self.keys.len())?;
        reader.finish()?;
        let outputs = poprf::finalize(public_key, &terms.info()?, &self.blinds, &evaluation)?;
        (self.keys.into_iter().zip(&outputs))
            .map(|(key, output)| Ok(Pass { key, token: *token(output)? }))
            .collect()
    }
}

/// The blinded keys in a request. The operator counts them against the account's allowance.
pub fn read_request(request: &[u8]) -> Result<Vec<Element>, RideError> {
    let mut reader = Reader::new("the request for passes", request);
    let count = read_header(&mut reader)?;
    let elements = reader.arrays::<32>(count)?;
    reader.finish()?;
    elements.iter().map(|bytes| Ok(Element::from_bytes("a blinded pass", bytes)?)).collect()
}

/// The operator's response to a request.
pub fn issue(
    key: &SecretKey,
    terms: Terms,
    request: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<Vec<u8>, RideError> {
    let mut response = vec![VERSION];
    poprf::blind_evaluate(key, &terms.info()?, &read_request(request)?, rng)?.write(&mut response);
    Ok(response)
}

/// Whether the operator issued this token on this key and these terms. The caller must also check
/// the holder's signature, and that the key is unspent.
pub fn verify(key: &SecretKey, terms: Terms, public_key: &[u8], shown: &[u8]) -> bool {
    let check = || -> Result<bool, RideError> {
        let input = codec::array::<32>("a pass's key", public_key)?;
        Ok(token(&poprf::evaluate(key, &terms.info()?, input)?)?[..].ct_eq(shown).into())
    };
    check().unwrap_or(false)
}

fn token(output: &Output) -> Result<&[u8; 32], RideError> {
    Ok(codec::array("a token", &output[..32])?)
}

/// With room for every item, so that no secret is left behind when the vector grows.
fn header(count: usize, item_bytes: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(5 + count * item_bytes);
    bytes.push(VERSION);
    bytes.extend((count as u32).to_le_bytes());
    bytes
}

fn read_header(reader: &mut Reader) -> Result<usize, RideError> {
    reader.version(VERSION)?;
    let count = reader.u32()? as usize;
    check_count(count).map(|()| count)
}

fn check_count(count: usize) -> Result<(), RideError> {
    within("the number of passes", count, 1, MAX_PASSES)
}
