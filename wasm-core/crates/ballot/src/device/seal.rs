//! Encrypts the entries and proves them.

use blindtab_group::codec;
use blindtab_group::vector::PointVec;
use curve25519_dalek::traits::{Identity, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use super::entries::{Entry, Witness};
use super::{PadSecret, polynomial};
use crate::proof::challenge::Challenge;
use crate::proof::shape::Shape;
use crate::proof::wire::{self, Ballot, Commitment};
use crate::proof::{generators, powers};
use crate::{BallotError, Header, Rules, Tag};

/// Keys decoded at a time, which keeps a browser's memory small at any number of ads.
const KEYS_AT_ONCE: usize = 8192;

impl PadSecret {
    /// The ballot for up to 32 entries on distinct slots, in any order. `pad` is all of this
    /// secret's slices for these rules and keys.
    pub fn seal(
        self,
        rules: &Rules,
        keys: &[u8],
        pad: &[u8],
        header: &Header,
        entries: &[Entry],
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<u8>, BallotError> {
        let shape = Shape::of(rules);
        let keys = wire::keys(rules, keys)?;
        let witness = Witness::new(rules, entries)?;
        let mut pad = self.open(rules, keys, pad)?;
        let (r, masks, bits) = (self.r(rules), self.masks(rules), witness.bits(&shape));

        let tag = Tag::prove(&header.manifest_id, &header.origin(), &r, rng);
        encrypt(rules, &witness, &mut pad.blinds)?;
        let [r_u, r_w] = [(); 2].map(|()| Zeroizing::new(Scalar::random(rng)));
        let mut u = *generators::BLINDING * *r_u;
        for (l, (masked, &bit)) in pad.masked.iter().zip(bits.iter()).enumerate() {
            u += RistrettoPoint::conditional_select(
                masked,
                &(generators::g(l) - masked),
                bit.into(),
            );
        }
        let w = *pad.w + *generators::BLINDING * *r_w;
        let [u, w] = &[u, w].map(|point| point.compress().0);
        let commitment = Commitment { header: *header, tag, c: &pad.blinds, u, w };

        // (Q_k, R_k) encrypts p_k under the combined key, for every k below the top.
        let challenge = Challenge::new(rules, &commitment);
        let key = combined_key(keys, &challenge)?;
        let tau = challenge.tau(rules);
        let p = polynomial::coefficients(&shape, &challenge.beta, &tau, &bits, &masks);
        let rho: Zeroizing<Vec<_>> =
            Zeroizing::new((0..shape.degree).map(|_| Scalar::random(rng)).collect());
        let encrypt_coefficient = |(rho, p)| {
            let (q, r) = (RistrettoPoint::mul_base(rho), RistrettoPoint::mul_base(p) + key * rho);
            (q.compress().0, r.compress().0)
        };
        let (q, big_r): (Vec<_>, Vec<_>) =
            rho.iter().zip(p.iter()).map(encrypt_coefficient).unzip();

        let x = challenge.x(&q, &big_r);
        let respond = |(&bit, mask): (&u8, &Scalar)| {
            (Scalar::conditional_select(&Scalar::ZERO, &x, bit.into()) + mask).to_bytes()
        };
        let f: Vec<_> = bits.iter().zip(masks.iter()).map(respond).collect();
        let z_u = &(*r_u * x + *r_w).to_bytes();
        let terms = rho.iter().chain([&*r]).zip(powers(&x, shape.degree));
        let z = &terms.map(|(secret, power)| secret * power).sum::<Scalar>().to_bytes();
        Ok(Ballot { commitment, q: &q, r: &big_r, f: &f, z_u, z }.to_bytes())
    }
}

/// Adds V\[t_j\]\[s\]·G to the pad at each w_j. Every place is read and written for every entry.
fn encrypt(rules: &Rules, witness: &Witness, blinds: &mut [[u8; 32]]) -> Result<(), BallotError> {
    let values: Vec<Vec<_>> = (0..rules.planes())
        .map(|plane| (0..1 << rules.layout().row_bits()).map(move |t| rules.row_value(t, plane)))
        .map(Iterator::collect)
        .collect();
    let mut here = Zeroizing::new(vec![0u8; rules.ads()]);
    for (index, row) in witness.indices.iter().zip(&witness.rows) {
        for (mask, i) in here.iter_mut().zip(0u32..) {
            *mask = u8::conditional_select(&0, &0xff, i.ct_eq(index));
        }
        for (plane, values) in blinds.chunks_exact_mut(rules.ads()).zip(&values) {
            let mut value = Zeroizing::new(0);
            for (candidate, t) in values.iter().zip(0u32..) {
                value.conditional_assign(candidate, t.ct_eq(row));
            }
            // A spare index past the last ad finds zeros, which encode the identity.
            let mut blind = Zeroizing::new([0; 32]);
            plane.iter().zip(here.iter()).for_each(|(from, &mask)| xor_if(&mut blind, from, mask));
            let sum = codec::point("a point of the pad", &blind)?
                + RistrettoPoint::mul_base(&Scalar::from(*value));
            let mut change = Zeroizing::new(sum.compress().0);
            xor_if(&mut change, &blind, 0xff);
            plane.iter_mut().zip(here.iter()).for_each(|(to, &mask)| xor_if(to, &change, mask));
        }
    }
    Ok(())
}

#[inline(always)]
fn xor_if(to: &mut [u8; 32], from: &[u8; 32], mask: u8) {
    *to = std::array::from_fn(|i| to[i] ^ (from[i] & mask));
}

/// P = Σ_s γ_s Σ_i β_i·P_{s,i}. All of it is public.
fn combined_key(keys: &[[u8; 32]], challenge: &Challenge) -> Result<RistrettoPoint, BallotError> {
    let mut planes = vec![RistrettoPoint::identity(); challenge.gamma.len()];
    for (sum, keys) in planes.iter_mut().zip(keys.chunks(challenge.beta.len())) {
        for (keys, beta) in keys.chunks(KEYS_AT_ONCE).zip(challenge.beta.chunks(KEYS_AT_ONCE)) {
            *sum += PointVec::decompress("a key", keys)?.vartime_weighted_sum(beta);
        }
    }
    Ok(RistrettoPoint::vartime_multiscalar_mul(&challenge.gamma, planes))
}
