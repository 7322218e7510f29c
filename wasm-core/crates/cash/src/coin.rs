//! A coin, and the two secrets that go with it.
//!
//! The [`Seed`] reclaims the coin. Paying takes the [`SpendKey`] as well, so a backup that leaves
//! that out can recover money but can never spend twice.

use blindtab_group::codec::{self, Reader};
use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::{IsIdentity, MultiscalarMul, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use zeroize::Zeroizing;

use crate::account::Identity;
use crate::key::PublicKey;
use crate::suite::{self, G1, G2};
use crate::{CashError, Id};

/// What the bank signs without seeing it: kid, A, B and Z', encoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Face {
    pub kid: Id,
    pub a: [u8; 32],
    pub b: [u8; 32],
    pub z: [u8; 32],
}

impl Face {
    pub fn read(reader: &mut Reader) -> Result<Self, CashError> {
        let (kid, a, b, z) =
            (*reader.array()?, *reader.array()?, *reader.array()?, *reader.array()?);
        Ok(Self { kid, a, b, z })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        [self.kid, self.a, self.b, self.z].concat()
    }

    /// c', given the signature's commitments over the bases G and A.
    pub fn challenge(&self, over_g: CompressedRistretto, over_a: CompressedRistretto) -> Scalar {
        suite::scalar("coin", &[&self.kid, &self.a, &self.b, &self.z, &over_g.0, &over_a.0])
    }
}

/// (kid, A, B, Z', c', r'), where (c', r') proves that Z' = x·A. It is not yet checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Coin {
    pub(crate) face: Face,
    pub(crate) c: Scalar,
    pub(crate) r: Scalar,
}

impl Coin {
    /// Six fields of 32 bytes.
    pub const BYTES: usize = 6 * 32;

    /// Reads a stored coin.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        let mut reader = Reader::exact("a coin", bytes, Self::BYTES)?;
        let face = Face::read(&mut reader)?;
        Ok(Self { face, c: reader.scalar("a coin's c")?, r: reader.scalar("a coin's r")? })
    }

    /// The bytes to store or send.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.face.to_bytes()[..], self.c.as_bytes(), self.r.as_bytes()].concat()
    }

    /// The key that it claims to be under.
    pub fn kid(&self) -> &Id {
        &self.face.kid
    }

    /// What the bank credits once. It leaves the signature out: two on one (A, B) are one coin.
    pub fn id(&self) -> Id {
        suite::id("coin id", &[&self.face.kid, &self.face.a, &self.face.b])
    }

    /// A and B, and half of each of the signature's commitments, r'·G − c'·X and r'·A − c'·Z'.
    fn vartime_open(&self, key: &PublicKey) -> Option<([RistrettoPoint; 2], [RistrettoPoint; 2])> {
        let Face { kid, a, b, z } = &self.face;
        let [a, b, z] = [a, b, z].map(|bytes| codec::point("a coin's point", bytes).ok());
        let (a, b, z) = (a?, b?, z?);
        // A = 0 comes from s = 0. It holds no identity, so its owner could spend it for ever.
        if kid != key.id() || a.is_identity() {
            return None;
        }
        let (r, c) = (self.r.div_by_2(), -self.c.div_by_2());
        let over_g = RistrettoPoint::vartime_double_scalar_mul_basepoint(&c, &key.point, &r);
        Some(([a, b], [over_g, RistrettoPoint::vartime_multiscalar_mul([r, c], [a, z])]))
    }

    /// Each coin's A and B, if its key signed it.
    pub(crate) fn vartime_verify(
        coins: &[(&Self, &PublicKey)],
    ) -> Result<Vec<[RistrettoPoint; 2]>, CashError> {
        let unsigned = |index: usize| CashError::CoinSignature { coin: index + 1 };
        let (mut points, mut halves) = (Vec::new(), Vec::new());
        for (index, (coin, key)) in coins.iter().enumerate() {
            let (own, commitments) = coin.vartime_open(key).ok_or(unsigned(index))?;
            points.push(own);
            halves.extend(commitments);
        }
        // The doubles of many points are encoded with one inversion, and no square root.
        let commitments = RistrettoPoint::double_and_compress_batch(&halves);
        let mut signatures = coins.iter().zip(commitments.as_chunks::<2>().0);
        match signatures.position(|((coin, _), [g, a])| coin.c != coin.face.challenge(*g, *a)) {
            Some(index) => Err(unsigned(index)),
            None => Ok(points),
        }
    }

    /// Checks a request to reclaim this coin, and gives the blinded challenge c = c'/α.
    ///
    /// The bank must find c among its answers to this account under this key, and credit that
    /// answer once. A thief of x can sign new coins, but cannot aim one at a recorded c.
    pub fn reclaim(
        &self,
        key: &PublicKey,
        owner: &Identity,
        seed: &Seed,
    ) -> Result<[u8; 32], CashError> {
        let [a, _] = Self::vartime_verify(&[(self, key)])?[0];
        if a != *seed.s() * owner.m {
            return Err(CashError::NotOwner);
        }
        Ok((self.c * seed.alpha().invert()).to_bytes())
    }
}

/// The source of s and α, which hide a coin from the bank. It is zeroed on drop.
pub struct Seed(pub(crate) Zeroizing<[u8; 32]>);

impl Seed {
    /// Reads a stored or revealed seed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        Ok(Self(Zeroizing::new(*codec::array("a coin's seed", bytes)?)))
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    pub(crate) fn s(&self) -> Zeroizing<Scalar> {
        Zeroizing::new(suite::scalar("s", &[self.as_bytes()]))
    }

    pub(crate) fn alpha(&self) -> Zeroizing<Scalar> {
        Zeroizing::new(suite::scalar("alpha", &[self.as_bytes()]))
    }
}

/// (x1, x2), which hide u in one payment. They are never revealed, and are zeroed on drop.
pub struct SpendKey(pub(crate) Zeroizing<[Scalar; 2]>);

impl SpendKey {
    /// Two scalars.
    pub const BYTES: usize = 64;

    /// Reads a stored key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        let mut reader = Reader::exact("a spend key", bytes, Self::BYTES)?;
        Ok(Self(Zeroizing::new([reader.scalar("x1")?, reader.scalar("x2")?])))
    }

    /// The bytes to store.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new([&self.0[0].as_bytes()[..], self.0[1].as_bytes()].concat())
    }

    /// B = x1·G1 + x2·G2.
    pub(crate) fn commitment(&self) -> RistrettoPoint {
        RistrettoPoint::multiscalar_mul(self.0.iter(), [*G1, *G2])
    }
}
