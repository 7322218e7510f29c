//! An account: the secret u that a double spend reveals, and a login key that it does not.

use blindtab_group::codec::{self, Reader};
use blindtab_group::signature::{self, SigningKey};
use curve25519_dalek::traits::{IsIdentity, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::suite::{self, G1, G2};
use crate::{CashError, Id, VERSION};

const PURPOSE: &str = "cash registration";

/// The 32 bytes from which u and the login key are hashed. They are zeroed on drop.
pub struct Account(Zeroizing<[u8; 32]>);

impl Account {
    /// Draws a new account.
    pub fn generate(rng: &mut impl CryptoRng) -> Self {
        Self(suite::random_bytes(rng))
    }

    /// Reads a stored account.
    pub fn from_bytes(secret: &[u8]) -> Result<Self, CashError> {
        Ok(Self(Zeroizing::new(*codec::array("account secret", secret)?)))
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// Signs offers and requests. Its public half is the account's name.
    pub fn login_key(&self) -> SigningKey {
        let secret = Zeroizing::new(suite::id("login", &[self.as_bytes()]));
        SigningKey::from_bytes(&*secret).expect("a signing key is any 32 bytes")
    }

    pub(crate) fn u(&self) -> Zeroizing<Scalar> {
        Zeroizing::new(suite::scalar("u", &[self.as_bytes()]))
    }

    /// I = u·G1, encoded.
    pub fn identity(&self) -> [u8; 32] {
        (*self.u() * *G1).compress().to_bytes()
    }

    /// Asks `bank` to open this account: I and a Schnorr proof of u, signed by the login key.
    pub fn register(&self, bank: &Id, rng: &mut impl CryptoRng) -> Vec<u8> {
        let (login, identity, k) = (self.login_key(), self.identity(), suite::random(rng));
        let account = login.public_key();
        let e = challenge(bank, &account, &identity, &(*k * *G1));
        let z = *k + e * *self.u();
        let body = [&[VERSION][..], bank, &account, &identity, e.as_bytes(), z.as_bytes()].concat();
        [&body[..], &login.sign(PURPOSE, &body)].concat()
    }
}

fn challenge(bank: &Id, account: &Id, identity: &[u8; 32], commitment: &RistrettoPoint) -> Scalar {
    suite::scalar("register", &[bank, account, identity, commitment.compress().as_bytes()])
}

/// What the bank signs for an account: M = I + G2.
#[derive(Debug, Clone, Copy)]
pub struct Identity {
    pub(crate) m: RistrettoPoint,
}

impl Identity {
    /// Reads I. A bank takes it only from a [`Registration`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        let i = codec::point("I", codec::array("I", bytes)?)?;
        let m = i + *G2;
        if i.is_identity() || m.is_identity() {
            return Err(CashError::Registration("I or I + G2 is zero"));
        }
        Ok(Self { m })
    }
}

/// A registration whose signature and proof hold.
///
/// The proof stops anyone from registering k·M − G2 beside M. Sessions of two such accounts would
/// combine in a forgery as if they were one account's.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registration {
    /// The bank that it was made for.
    pub bank: Id,
    /// The login key.
    pub account: Id,
    /// I, encoded.
    pub identity: [u8; 32],
}

impl Registration {
    /// Version, bank, login key, I, the proof (e, z) and the signature.
    pub const BYTES: usize = 1 + 5 * 32 + 64;

    /// Checks everything except that I is new, which only the bank can know.
    pub fn verify(bytes: &[u8]) -> Result<Self, CashError> {
        let mut reader = Reader::new("the registration", bytes);
        reader.version(VERSION)?;
        let (bank, account, identity) = (*reader.array()?, *reader.array()?, *reader.array()?);
        let (e, z) = (reader.scalar("e")?, reader.scalar("z")?);
        let signature = reader.bytes(64)?;
        reader.finish()?;

        let i = Identity::from_bytes(&identity)?.m - *G2;
        if !signature::verify(&account, PURPOSE, &bytes[..Self::BYTES - 64], signature) {
            return Err(CashError::Registration("the login key did not sign it"));
        }
        let commitment = RistrettoPoint::vartime_multiscalar_mul([z, -e], [*G1, i]);
        if e != challenge(&bank, &account, &identity, &commitment) {
            return Err(CashError::Registration("it does not prove knowledge of u"));
        }
        Ok(Self { bank, account, identity })
    }
}
