//! The bank's keys. Each signs coins of one value, for one period.

use blindtab_group::codec::{self, Reader};
use curve25519_dalek::traits::IsIdentity;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::{CashError, Id, suite};

/// The largest denomination, in cents. The others are the smaller powers of two.
pub const MAX_VALUE: u32 = 32_768;

/// What a key's coins are worth, and until when.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Terms {
    /// In cents.
    pub value: u32,
    /// An ISO 4217 code.
    pub currency: [u8; 3],
    /// The first day, counted from 1970, with no more withdrawals, payments, deposits and reclaims.
    pub ends: [u32; 4],
}

/// X = x·G with its terms.
#[derive(Debug, Clone)]
pub struct PublicKey {
    pub(crate) point: RistrettoPoint,
    terms: Terms,
    id: Id,
}

impl PublicKey {
    /// X, value, currency and four dates.
    pub const BYTES: usize = 32 + 4 + 3 + 4 * 4;

    /// Reads a published key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        let mut reader = Reader::exact("coin key", bytes, Self::BYTES)?;
        let point = reader.point("X")?;
        let (value, currency) = (reader.u32()?, *reader.array()?);
        let ends = [reader.u32()?, reader.u32()?, reader.u32()?, reader.u32()?];
        if point.is_identity() {
            return Err(CashError::Key("anyone can sign under X = 0"));
        }
        if !value.is_power_of_two() || value > MAX_VALUE {
            return Err(CashError::Key("its value is not a denomination"));
        }
        if !ends.is_sorted_by(|earlier, later| earlier < later) {
            return Err(CashError::Key("its dates are out of order"));
        }
        Ok(Self { point, terms: Terms { value, currency, ends }, id: suite::id("key", &[bytes]) })
    }

    /// Joins an encoded X to its terms.
    pub fn new(point: &[u8], terms: Terms) -> Result<Self, CashError> {
        Self::from_bytes(&encode(codec::array("X", point)?, terms))
    }

    /// The bytes to publish.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self.point.compress().as_bytes(), self.terms)
    }

    /// The `kid`: a hash of X and the terms, so that neither changes under a coin.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// What its coins are worth, and until when.
    pub fn terms(&self) -> Terms {
        self.terms
    }
}

fn encode(point: &[u8; 32], Terms { value, currency, ends }: Terms) -> Vec<u8> {
    [&point[..], &value.to_le_bytes(), &currency, ends.map(u32::to_le_bytes).as_flattened()]
        .concat()
}

/// x. It is zeroed on drop.
pub struct SecretKey(pub(crate) Zeroizing<Scalar>);

impl SecretKey {
    /// Draws a key that is independent of every other.
    pub fn generate(rng: &mut impl CryptoRng) -> Self {
        Self(suite::random(rng))
    }

    /// Reads a stored key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        Ok(Self(Zeroizing::new(codec::scalar("x", codec::array("x", bytes)?)?)))
    }

    /// The 32 bytes to store.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }

    /// The key to publish for these terms.
    pub fn public_key(&self, terms: Terms) -> Result<PublicKey, CashError> {
        PublicKey::new(RistrettoPoint::mul_base(&self.0).compress().as_bytes(), terms)
    }
}
