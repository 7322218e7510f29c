//! A withdrawal: a Chaum-Pedersen proof that Z = x·M, which the wallet blinds into one that
//! Z' = x·A for A = s·M.
//!
//! ```text
//! bank    Z = x·M, a = w·G, b = w·M                                  Nonce::open
//! wallet  a' = α·a + β·G, b' = sα·b + β·A, c = H(coin, a', b') / α   Draft::blind
//! bank    r = w + c·x                                                Nonce::answer
//! wallet  r' = α·r + β                                               Draft::finish
//! ```

use blindtab_group::codec::{self, Reader};
use curve25519_dalek::traits::{MultiscalarMul, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::account::Identity;
use crate::coin::{Coin, Face, Seed, SpendKey};
use crate::key::{PublicKey, SecretKey};
use crate::{CashError, VERSION, suite};

/// The bank's first message: Z, a and b.
pub const OPENING_BYTES: usize = 3 * 32;

/// w. Two answers under one w reveal x, so answering consumes it, and it must never reach a disk.
/// It is boxed so that a move leaves no copy behind.
pub struct Nonce(Box<Zeroizing<Scalar>>);

impl Nonce {
    /// Starts a session. Any earlier nonce for this account and key must be unanswerable by the
    /// time that the opening is sent.
    pub fn open(
        key: &SecretKey,
        owner: &Identity,
        rng: &mut impl CryptoRng,
    ) -> (Self, [u8; OPENING_BYTES]) {
        Self::open_round(&[key], owner, rng).swap_remove(0)
    }

    /// [`Nonce::open`] under each key.
    pub fn open_round(
        keys: &[&SecretKey],
        owner: &Identity,
        rng: &mut impl CryptoRng,
    ) -> Vec<(Self, [u8; OPENING_BYTES])> {
        let nonces: Vec<_> = keys.iter().map(|_| Self(Box::new(suite::random(rng)))).collect();
        let mut halves = Vec::with_capacity(3 * keys.len());
        for (key, nonce) in keys.iter().zip(&nonces) {
            let [x, w] = [&*key.0, &**nonce.0].map(|secret| Zeroizing::new(secret.div_by_2()));
            halves.extend([*x * owner.m, RistrettoPoint::mul_base(&w), *w * owner.m]);
        }
        // The doubles of many points are encoded with one inversion, and no square root.
        let points = RistrettoPoint::double_and_compress_batch(&halves);
        let openings = points.as_chunks::<3>().0.iter();
        let openings = openings.map(|points| std::array::from_fn(|at| points[at / 32].0[at % 32]));
        nonces.into_iter().zip(openings).collect()
    }

    /// r = w + c·x.
    pub fn answer(self, key: &SecretKey, challenge: &[u8]) -> Result<[u8; 32], CashError> {
        let c = codec::scalar("c", codec::array("c", challenge)?)?;
        Ok((**self.0 + c * *key.0).to_bytes())
    }
}

/// A coin that waits for the bank's answer. The wallet stores it before it sends the challenge.
pub struct Draft {
    face: Face,
    c: Scalar,
    opening: [u8; OPENING_BYTES],
    seed: Seed,
    beta: Zeroizing<Scalar>,
}

impl Draft {
    /// Blinds an opening. The spend key is apart from the draft so that a backup can leave it out.
    pub fn blind(
        key: &PublicKey,
        owner: &Identity,
        opening: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<(Self, SpendKey), CashError> {
        let opening = *codec::array("the bank's opening", opening)?;
        let [z, a, b] = read_opening(&opening)?;
        // s or α is zero with probability 2^-251.
        let seed = Seed(suite::random_bytes(rng));
        let (s, alpha, beta) = (seed.s(), seed.alpha(), suite::random(rng));
        let spend_key = SpendKey(Zeroizing::new([*suite::random(rng), *suite::random(rng)]));

        let blinded = *s * owner.m;
        let face = Face {
            kid: *key.id(),
            a: blinded.compress().to_bytes(),
            b: spend_key.commitment().compress().to_bytes(),
            z: (*s * z).compress().to_bytes(),
        };
        let s_alpha = Zeroizing::new(*s * *alpha);
        let c = face.challenge(
            (*alpha * a + RistrettoPoint::mul_base(&beta)).compress(),
            RistrettoPoint::multiscalar_mul([&*s_alpha, &*beta], [b, blinded]).compress(),
        );
        Ok((Self { face, c, opening, seed, beta }, spend_key))
    }

    /// c = c'/α, for the bank.
    pub fn challenge(&self) -> Scalar {
        self.c * *Zeroizing::new(self.seed.alpha().invert())
    }

    /// Checks the bank's answer and unblinds it. The check shows that the bank used the published
    /// key, so it cannot have marked the coin.
    pub fn finish(
        self,
        key: &PublicKey,
        owner: &Identity,
        answer: &[u8],
    ) -> Result<(Coin, Seed), CashError> {
        let r = codec::scalar("the bank's answer", codec::array("the bank's answer", answer)?)?;
        let ([z, a, b], c) = (read_opening(&self.opening)?, self.challenge());
        // The bank knows every value here, so variable time tells it nothing.
        if self.face.kid != *key.id()
            || a != RistrettoPoint::vartime_double_scalar_mul_basepoint(&-c, &key.point, &r)
            || b != RistrettoPoint::vartime_multiscalar_mul([r, -c], [owner.m, z])
        {
            return Err(CashError::Answer);
        }
        let r = *self.seed.alpha() * r + *self.beta;
        Ok((Coin { face: self.face, c: self.c, r }, self.seed))
    }

    /// The bytes to store.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let Self { face, c, opening, seed, beta } = self;
        let face = face.to_bytes();
        let fields =
            [&[VERSION], &face[..], c.as_bytes(), opening, seed.as_bytes(), beta.as_bytes()];
        Zeroizing::new(fields.concat())
    }

    /// Reads a stored draft.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        let mut reader = Reader::new("a pending coin", bytes);
        reader.version(VERSION)?;
        let draft = Self {
            face: Face::read(&mut reader)?,
            c: reader.scalar("c")?,
            opening: *reader.array()?,
            seed: Seed::from_bytes(reader.bytes(32)?)?,
            beta: Zeroizing::new(reader.scalar("beta")?),
        };
        reader.finish()?;
        Ok(draft)
    }
}

fn read_opening(opening: &[u8; OPENING_BYTES]) -> Result<[RistrettoPoint; 3], CashError> {
    let mut reader = Reader::new("the bank's opening", opening);
    Ok([reader.point("Z")?, reader.point("a")?, reader.point("b")?])
}
