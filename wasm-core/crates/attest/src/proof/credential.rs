//! The host's proof: it holds a credential on the key inside `C`.
//!
//! It shows knowledge of a tag `i` and a short `s` with `L(s) + i·G(s) = u + C`, up to a challenge
//! difference. `t₀` binds `s` and `t₁` hides `i`. `t₂` hides `γ·i`, whose trace is zero for every
//! trace-free `γ` only if `i` is in the tag field. `t₃` hides the cross term of the product `i·G(s)`.

use std::array::from_fn;

use blindtab_group::codec::Reader;

use crate::coins::Coins;
use crate::crs::{B, E, U};
use crate::params::{CREDENTIAL_MASK, D, OPENING, OPENING_MASK, WIDTH};
use crate::ring::{Poly, Spectrum, Tag, dot, gadget};
use crate::wire::{POLY_BYTES, ReadFields, WriteFields, packed_bytes, several};
use crate::xof::{Xof, sparse_challenge};
use crate::{Digest, IssuerKey, Result};

/// What the proof is about.
pub struct Statement<'a> {
    pub issuer: &'a IssuerKey,
    /// `h_T`, which ties this proof to the TPM's.
    pub key_hash: &'a Digest,
    /// `C`.
    pub commitment: &'a Poly,
}

/// The commitments `t₀` to `t₃`, `h`, and the responses.
#[derive(Clone)]
pub struct CredentialProof {
    pub t: [Poly; 4],
    pub hash: Digest,
    pub z: [Poly; WIDTH],
    pub z_prime: [Poly; OPENING],
}

fn spectra<const N: usize>(polys: &[Poly; N]) -> [Spectrum; N] {
    polys.each_ref().map(Poly::spectrum)
}

/// The terms of `⟨B_index, x⟩`.
fn row(index: usize, x: &[Spectrum; OPENING]) -> impl Iterator<Item = (&Spectrum, &Spectrum)> {
    B[index].iter().zip(x)
}

/// `h₁` and `γ`.
fn first_challenge(statement: &Statement, t0: &Poly, t1: &Poly, trace: &Tag) -> (Digest, Spectrum) {
    let transcript = Xof::new("host1").bytes(statement.key_hash).poly(t0).poly(t1);
    let hash = transcript.words(trace.0.into_iter()).digest();
    let mut gamma = Xof::new("gamma").bytes(&hash).uniform();
    (gamma.0[0], gamma.0[D / 2]) = (0, 0);
    (hash, gamma.spectrum())
}

fn second_hash(first: &Digest, t: &[Poly; 4], w: &[Poly; 3]) -> Digest {
    t[2..].iter().chain(w).fold(Xof::new("host2").bytes(first), Xof::poly).digest()
}

/// The prover, with the work that its attempts share.
pub struct Prover<'a> {
    statement: &'a Statement<'a>,
    s: &'a [Poly; WIDTH],
    tag: &'a Poly,
    tag_spectrum: Spectrum,
    /// `⟨E, s⟩`.
    bound_s: Poly,
    /// `G(s)`.
    gadget_s: Spectrum,
}

impl<'a> Prover<'a> {
    pub fn new(statement: &'a Statement<'a>, tag: &'a Poly, s: &'a [Poly; WIDTH]) -> Self {
        let bound_s = dot(E.iter().zip(&spectra(s)));
        Self {
            statement,
            s,
            tag,
            tag_spectrum: tag.spectrum(),
            bound_s,
            gadget_s: gadget(s).spectrum(),
        }
    }

    pub fn prove(&self, coins: &mut Coins) -> CredentialProof {
        loop {
            let proof = self.attempt(coins);
            if proof.is_short() {
                return proof;
            }
        }
    }

    /// Is short 38 times in 100. Otherwise it would leak, and must not be sent.
    pub fn attempt(&self, coins: &mut Coins) -> CredentialProof {
        let r: [Poly; OPENING] = from_fn(|_| coins.ternary());
        let r_hat = spectra(&r);
        let t0 = dot(row(0, &r_hat)) + &self.bound_s;
        let t1 = dot(row(1, &r_hat)) + self.tag;
        let blind = dot(row(2, &r_hat));
        let (first, gamma) = first_challenge(self.statement, &t0, &t1, &blind.trace());
        let t2 = blind + &dot([(&gamma, &self.tag_spectrum)]);

        let y: [Poly; WIDTH] = from_fn(|_| coins.mask(CREDENTIAL_MASK));
        let y_prime: [Poly; OPENING] = from_fn(|_| coins.mask(OPENING_MASK));
        let (y_hat, y_prime_hat, gadget_y) =
            (spectra(&y), spectra(&y_prime), gadget(&y).spectrum());
        let m = (-dot(row(1, &y_prime_hat))).spectrum();
        let cross = [(&self.tag_spectrum, &gadget_y), (&m, &self.gadget_s)];
        let t3 =
            dot(row(3, &r_hat).chain(self.statement.issuer.terms(&y_hat)).chain(cross)) + &y[0];
        let w = [
            dot(row(0, &y_prime_hat).chain(E.iter().zip(&y_hat))),
            dot(row(2, &y_prime_hat).chain([(&gamma, &m)])),
            dot(row(3, &y_prime_hat).chain([(&m, &gadget_y)])),
        ];

        let t = [t0, t1, t2, t3];
        let hash = second_hash(&first, &t, &w);
        let c = sparse_challenge(&hash);
        let z = from_fn(|j| y[j].clone().plus(&c, &self.s[j]));
        let z_prime = from_fn(|j| y_prime[j].clone().plus(&c, &r[j]));
        CredentialProof { t, hash, z, z_prime }
    }
}

impl CredentialProof {
    pub const BYTES: usize = 4 * POLY_BYTES
        + 32
        + WIDTH * packed_bytes(CREDENTIAL_MASK.bits)
        + OPENING * packed_bytes(OPENING_MASK.bits);

    pub fn verify(&self, statement: &Statement) -> bool {
        self.is_short() && self.hash_matches(statement)
    }

    pub fn is_short(&self) -> bool {
        let z = self.z.iter().map(|z| z.is_within(CREDENTIAL_MASK.bound()));
        let z_prime = self.z_prime.iter().map(|z| z.is_within(OPENING_MASK.bound()));
        z.chain(z_prime).fold(true, |all, within| all & within)
    }

    pub fn hash_matches(&self, statement: &Statement) -> bool {
        let [t0, t1, t2, t3] = &self.t;
        let (first, gamma) = first_challenge(statement, t0, t1, &t2.trace());
        let c = sparse_challenge(&self.hash);
        let (z, z_prime) = (spectra(&self.z), spectra(&self.z_prime));

        // M = m + c·i: the tag, masked.
        let m = (-dot(row(1, &z_prime))).plus(&c, t1).spectrum();
        let linear = (dot(statement.issuer.terms(&z)) + &self.z[0] - t3)
            .minus(&c, &(U.clone() + statement.commitment));
        let w = [
            dot(row(0, &z_prime).chain(E.iter().zip(&z))).minus(&c, t0),
            dot(row(2, &z_prime).chain([(&gamma, &m)])).minus(&c, t2),
            dot(row(3, &z_prime).chain([(&m, &gadget(&self.z).spectrum())])).plus(&c, &linear),
        ];
        second_hash(&first, &self.t, &w) == self.hash
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        self.t.iter().for_each(|t| out.poly(t));
        out.extend(self.hash);
        self.z.iter().for_each(|z| out.packed(z, CREDENTIAL_MASK.bits));
        self.z_prime.iter().for_each(|z| out.packed(z, OPENING_MASK.bits));
    }

    pub fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            t: several(|| reader.poly("the host's commitment"))?,
            hash: *reader.array()?,
            z: several(|| reader.packed(CREDENTIAL_MASK.bits))?,
            z_prime: several(|| reader.packed(OPENING_MASK.bits))?,
        })
    }
}
