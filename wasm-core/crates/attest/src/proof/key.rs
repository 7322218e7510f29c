//! The TPM's proof: the key inside `C` is the key of the pseudonym.
//!
//! It shows knowledge of short `ẽ` and `ρ̃` with `2C ≈ a_e·ẽ + a·ρ̃` and `2·nym ≈ P·ẽ`. The factor
//! is exactly 2 because each challenge is a monomial and `2/(X^j - X^k)` is ternary. Link depends
//! on that. One sparse challenge would make the proof smaller, and pseudonyms unlinkable at will.

use std::array::from_fn;

use blindtab_group::codec::Reader;

use crate::coins::Coins;
use crate::crs::{A, A_E};
use crate::params::{DROPPED_BITS, NOISE, Q, ROUNDS, TPM_MASK};
use crate::ring::{Poly, Spectrum, dot, product};
use crate::wire::{POLY_BYTES, ReadFields, WriteFields, packed_bytes, several};
use crate::xof::{Xof, round_challenges};
use crate::{Basename, Digest, Result};

/// One value for the key's side and one for the other, in each round.
pub type Rounds = [[Poly; 2]; ROUNDS];

/// What the proof is about.
pub struct Statement<'a> {
    /// `μ`, the message that the proof signs.
    pub message: Digest,
    pub basename: &'a Basename,
    /// `P`.
    pub base: &'a Spectrum,
}

/// `C = a_e·key + a·blinder + errors[0]` and `nym = P·key + errors[1]`.
pub struct Witness {
    pub key: Poly,
    pub blinder: Poly,
    pub errors: [Poly; 2],
}

/// `C`, `nym`, `h_T` and the responses.
#[derive(Clone)]
pub struct KeyProof {
    pub commitment: Poly,
    pub pseudonym: Poly,
    pub hash: Digest,
    pub responses: Rounds,
}

impl Statement<'_> {
    /// `(a_e·x + a·x', P·x)`.
    pub fn image(&self, x: &Poly, x_prime: &Poly) -> [Poly; 2] {
        let (x, x_prime) = (x.narrow_spectrum(), x_prime.narrow_spectrum());
        [dot([(&*A_E, &x), (&*A, &x_prime)]), product(self.base, &x)]
    }

    fn transcript(&self, commitment: &Poly, pseudonym: &Poly) -> Xof {
        let header = Xof::new("tpm").bytes(&self.message).bytes(self.basename.as_bytes());
        header.poly(commitment).poly(pseudonym)
    }
}

fn absorb_high_bits(transcript: Xof, w: &Poly) -> Xof {
    transcript.words(w.0.iter().map(|x| x >> DROPPED_BITS))
}

/// Whether the high bits of `v` stay the same under any error that an honest TPM has.
fn is_stable(v: &Poly) -> bool {
    const MARGIN: u64 = NOISE as u64 + 1;
    const STEP: u64 = 1 << DROPPED_BITS;
    v.0.iter().fold(true, |all, &x| {
        all & (x < Q - MARGIN) & (MARGIN..STEP - MARGIN).contains(&(x % STEP))
    })
}

/// The prover, with the work that its attempts share.
pub struct Prover<'a> {
    statement: &'a Statement<'a>,
    witness: &'a Witness,
    public: [Poly; 2],
    transcript: Xof,
}

impl<'a> Prover<'a> {
    pub fn new(statement: &'a Statement<'a>, witness: &'a Witness) -> Self {
        let [commitment, pseudonym] = statement.image(&witness.key, &witness.blinder);
        let public = [commitment + &witness.errors[0], pseudonym + &witness.errors[1]];
        Self {
            statement,
            witness,
            transcript: statement.transcript(&public[0], &public[1]),
            public,
        }
    }

    pub fn prove(&self, coins: &mut Coins) -> KeyProof {
        loop {
            if let Some(proof) = self.attempt(coins) {
                return proof;
            }
        }
    }

    /// Succeeds 45 times in 100.
    pub fn attempt(&self, coins: &mut Coins) -> Option<KeyProof> {
        let (masks, images) = self.commit(coins);
        let proof = self.respond(masks, &images);
        // The verifier will compute `v = w - c·error` in place of `w`.
        let rounds = images.into_iter().zip(round_challenges(&proof.hash));
        let stable = rounds.fold(true, |all, (pair, c)| {
            let sides = pair.into_iter().zip(&self.witness.errors);
            sides.fold(all, |all, (w, error)| all & is_stable(&w.minus(&[c], error)))
        });
        (stable & proof.is_short()).then_some(proof)
    }

    pub fn commit(&self, coins: &mut Coins) -> (Rounds, Rounds) {
        let masks: Rounds = from_fn(|_| from_fn(|_| coins.mask(TPM_MASK)));
        let images = masks.each_ref().map(|[y, y_prime]| self.statement.image(y, y_prime));
        (masks, images)
    }

    pub fn respond(&self, masks: Rounds, images: &Rounds) -> KeyProof {
        let hash =
            images.as_flattened().iter().fold(self.transcript.clone(), absorb_high_bits).digest();
        let mut challenges = round_challenges(&hash).into_iter();
        let responses = masks.map(|[y, y_prime]| {
            let c = challenges.next();
            [
                y.plus(c.as_slice(), &self.witness.key),
                y_prime.plus(c.as_slice(), &self.witness.blinder),
            ]
        });
        let [commitment, pseudonym] = self.public.clone();
        KeyProof { commitment, pseudonym, hash, responses }
    }
}

impl KeyProof {
    pub const BYTES: usize = 2 * POLY_BYTES + 32 + 2 * ROUNDS * packed_bytes(TPM_MASK.bits);

    pub fn verify(&self, statement: &Statement) -> bool {
        self.is_short() && self.hash_matches(statement)
    }

    pub fn is_short(&self) -> bool {
        self.responses
            .as_flattened()
            .iter()
            .fold(true, |all, z| all & z.is_within(TPM_MASK.bound()))
    }

    pub fn hash_matches(&self, statement: &Statement) -> bool {
        let mut transcript = statement.transcript(&self.commitment, &self.pseudonym);
        for ([z, z_prime], c) in self.responses.iter().zip(round_challenges(&self.hash)) {
            let [v, v_prime] = statement.image(z, z_prime);
            transcript = absorb_high_bits(transcript, &v.minus(&[c], &self.commitment));
            transcript = absorb_high_bits(transcript, &v_prime.minus(&[c], &self.pseudonym));
        }
        transcript.digest() == self.hash
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.poly(&self.commitment);
        out.poly(&self.pseudonym);
        out.extend(self.hash);
        self.responses.as_flattened().iter().for_each(|z| out.packed(z, TPM_MASK.bits));
    }

    pub fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self {
            commitment: reader.poly("the TPM's commitment")?,
            pseudonym: reader.poly("the pseudonym")?,
            hash: *reader.array()?,
            responses: several(|| several(|| reader.packed(TPM_MASK.bits)))?,
        })
    }
}
