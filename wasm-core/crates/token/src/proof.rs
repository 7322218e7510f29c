//! The batched proof of equal logarithms (RFC 9497, section 2.2).
//!
//! It shows one k with B = k·G and D_i = k·C_i for all i. Hashed weights fold the lists into
//! M = Σ d_i·C_i and Z = Σ d_i·D_i, and a Chaum-Pedersen proof covers (B, M, Z). Every point that
//! the challenge hashes is computed at half its value, so that one inversion encodes all four.

use blindtab_group::codec::Reader;
use curve25519_dalek::traits::VartimeMultiscalarMul;
use curve25519_dalek::{RistrettoPoint, Scalar};
use sha2::{Digest, Sha512};
use zeroize::Zeroizing;

use crate::suite::{Framed, MAX_LENGTH, Mode, message};
use crate::{Element, TokenError, within};

/// Shows that a batch was evaluated under the published key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Proof {
    c: Scalar,
    s: Scalar,
}

/// A server's answer to a batch of blinded elements.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evaluation {
    /// One element for each that was sent, in order.
    pub elements: Vec<Element>,
    /// The proof for all of them.
    pub proof: Proof,
}

impl Evaluation {
    /// The length of an evaluation of `count` elements.
    pub const fn length(count: usize) -> usize {
        32 * count + 64
    }

    /// Appends the elements, then the proof.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.elements.iter().flat_map(Element::as_bytes));
        out.extend_from_slice(self.proof.c.as_bytes());
        out.extend_from_slice(self.proof.s.as_bytes());
    }

    /// Reads an evaluation of `count` elements.
    pub fn read(reader: &mut Reader, count: usize) -> Result<Self, TokenError> {
        check_batch(count)?;
        let elements = (reader.arrays::<32>(count)?.iter())
            .map(|bytes| Element::from_bytes("evaluated element", bytes))
            .collect::<Result<_, _>>()?;
        let proof = Proof { c: reader.scalar("token proof")?, s: reader.scalar("token proof")? };
        Ok(Self { elements, proof })
    }
}

pub fn check_batch(count: usize) -> Result<(), TokenError> {
    within("the number of elements", count, 1, MAX_LENGTH)
}

/// The public claim. The prover's lists have passed [`check_batch`].
pub struct Statement<'a> {
    pub mode: Mode,
    pub b: Element,
    pub c: &'a [Element],
    pub d: &'a [Element],
}

impl Statement<'_> {
    pub fn prove(&self, k: &Scalar, nonce: &Scalar) -> Proof {
        let m = vartime_fold(&self.half_weights(), self.c);
        let t2 = RistrettoPoint::mul_base(&Zeroizing::new(nonce.div_by_2()));
        let c = self.challenge([m, k * m, t2, nonce * m]);
        Proof { c, s: nonce - c * k }
    }

    pub fn verify(&self, Proof { c, s }: Proof) -> Result<(), TokenError> {
        check_batch(self.c.len())?;
        if self.c.len() != self.d.len() {
            return Err(TokenError::Proof);
        }
        let weights = self.half_weights();
        let (m, z) = (vartime_fold(&weights, self.c), vartime_fold(&weights, self.d));
        let t2 = RistrettoPoint::vartime_double_scalar_mul_basepoint(
            &c.div_by_2(),
            &self.b.point,
            &s.div_by_2(),
        );
        let t3 = RistrettoPoint::vartime_multiscalar_mul([s, c], [m, z]);
        if self.challenge([m, z, t2, t3]) == c { Ok(()) } else { Err(TokenError::Proof) }
    }

    fn half_weights(&self) -> Vec<Scalar> {
        let tag = [b"Seed-", self.mode.context()].concat();
        let seed = Sha512::new().framed(&self.b.bytes).framed(&tag).finalize();
        let start = message().framed(&seed);
        (self.c.iter().zip(self.d).zip(0..=u16::MAX))
            .map(|((c, d), i)| {
                let hash = start.clone().chain_update(i.to_be_bytes());
                let hash = hash.framed(&c.bytes).framed(&d.bytes).chain_update(b"Composite");
                self.mode.scalar(hash).div_by_2()
            })
            .collect()
    }

    fn challenge(&self, halves: [RistrettoPoint; 4]) -> Scalar {
        let hash = (RistrettoPoint::double_and_compress_batch(&halves).iter())
            .fold(message().framed(&self.b.bytes), |hash, point| hash.framed(point.as_bytes()));
        self.mode.scalar(hash.chain_update(b"Challenge"))
    }
}

fn vartime_fold(weights: &[Scalar], elements: &[Element]) -> RistrettoPoint {
    RistrettoPoint::vartime_multiscalar_mul(weights, elements.iter().map(|element| element.point))
}
