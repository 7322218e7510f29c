//! From a sum and every trustee's share to each ad's counts, and back.

use blindtab_dlog::{Corrupt, Decoded, Decoder, Field, vartime_mul_base};
use blindtab_group::codec;
use curve25519_dalek::RistrettoPoint;
use rayon::prelude::*;

use super::decryption::check_ballots;
use super::share::{Kind, Share};
use super::{CHUNK, TrusteeError};
use crate::proof::shape::ENTRIES;
use crate::{COUNTERS, Rules, Sum};

/// One ad's counts, in the order of [`Counter`](crate::Counter). Noise can make them negative.
pub type Totals = [i32; COUNTERS];

/// The totals of each ad in a sum of `ballots` ballots and their noise. The shares, one from each
/// trustee, must have been checked.
pub fn open(
    rules: &Rules,
    sum: &[u8],
    shares: &[&[u8]],
    ballots: u32,
) -> Result<Vec<Totals>, TrusteeError> {
    check_ballots(rules, ballots as usize)?;
    let opening = Opening::read(rules, sum, shares)?;
    let points: Vec<_> = ((0..rules.ciphertexts()).into_par_iter().with_min_len(CHUNK))
        .map(|index| opening.point(index))
        .collect::<Result<_, _>>()?;

    let decoder = Decoder::shared(&packing(rules));
    let Decoded { logs, work } = decoder.decode(&points, limits(rules, ballots))?;

    let mut totals = vec![[0; COUNTERS]; rules.ads()];
    for (plane, logs) in logs.chunks(rules.ads()).enumerate() {
        for (totals, &log) in totals.iter_mut().zip(logs) {
            let counts = rules.unpack(plane, log).ok_or(Corrupt { steps: work.steps() })?;
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count as i32);
        }
    }
    Ok(totals)
}

/// Checks the totals of the ads in `slots`; `totals` has a row for every ad. It takes no discrete
/// log, and decodes only those ads' points.
pub fn check_totals(
    rules: &Rules,
    sum: &[u8],
    shares: &[&[u8]],
    totals: &[Totals],
    slots: &[usize],
) -> Result<(), TrusteeError> {
    let opening = Opening::read(rules, sum, shares)?;
    if totals.len() != rules.ads() {
        let (found, ads) = (totals.len(), rules.ads());
        return Err(TrusteeError::Totals(format!("they cover {found} slots, not {ads}")));
    }
    check_slots(rules, slots)?;
    slots.par_iter().with_min_len(CHUNK).try_for_each(|&slot| {
        let refuse = |cause| Err(TrusteeError::Totals(format!("slot {slot} {cause}")));
        let counts = totals[slot].map(i64::from);
        if !fit(rules, &counts) {
            return refuse("has a count that no batch can give");
        }
        for plane in 0..rules.planes() {
            let claimed = vartime_mul_base(rules.pack(plane, &counts));
            if claimed != opening.point(plane * rules.ads() + slot)? {
                return refuse("does not match the decrypted sum");
            }
        }
        Ok(())
    })
}

/// The sum with the identity in place of every ad's points but those in `slots`. With it and the
/// shares, an advertiser can check its own totals and learns no others.
pub fn mask_sum(rules: &Rules, sum: &[u8], slots: &[usize]) -> Result<Vec<u8>, TrusteeError> {
    let points = Sum::encodings(rules, sum)?;
    check_slots(rules, slots)?;
    let mut masked = vec![[0; 32]; points.len()];
    for (masked, points) in masked.chunks_mut(rules.ads()).zip(points.chunks(rules.ads())) {
        slots.iter().for_each(|&slot| masked[slot] = points[slot]);
    }
    Ok(Sum::encode(&masked))
}

fn check_slots(rules: &Rules, slots: &[usize]) -> Result<(), TrusteeError> {
    match slots.iter().find(|&&slot| slot >= rules.ads()) {
        Some(slot) => Err(TrusteeError::Totals(format!("slot {slot} does not exist"))),
        None => Ok(()),
    }
}

/// The rules' fields, as a [`Decoder`] takes them.
pub fn packing(rules: &Rules) -> Vec<Field> {
    let field = |(place, field): (usize, &crate::Field)| {
        let counters = rules.layout().planes().iter().filter_map(|plane| plane.get(place));
        let cap = counters.map(|counter| i64::from(counter.cap())).fold(1, i64::max);
        Field { radix: field.radix, headroom: field.headroom, cap }
    };
    rules.fields().iter().enumerate().map(field).collect()
}

/// What so many ballots can add up to, as a [`Decoder`] takes it.
pub fn limits(rules: &Rules, ballots: u32) -> blindtab_dlog::Batch {
    blindtab_dlog::Batch { ballots, values_per_ballot: (ENTRIES * rules.planes()) as u32 }
}

/// Whether each count is within its field, and 0 if it has none. Otherwise one click fewer and
/// `radix` more views would pack to the same value.
fn fit(rules: &Rules, counts: &[i64; COUNTERS]) -> bool {
    let mut ranges = [const { 0..1 }; COUNTERS];
    for plane in rules.layout().planes() {
        for (&counter, field) in plane.iter().zip(rules.fields()) {
            ranges[counter as usize] = -field.headroom..field.radix - field.headroom;
        }
    }
    ranges.iter().zip(counts).all(|(range, count)| range.contains(count))
}

struct Opening<'a> {
    sum: &'a [[u8; 32]],
    shares: Vec<Share<'a>>,
}

impl<'a> Opening<'a> {
    fn read(rules: &Rules, sum: &'a [u8], shares: &[&'a [u8]]) -> Result<Self, TrusteeError> {
        let shares = Share::read_all(Kind::Decryption, rules, shares)?;
        Ok(Self { sum: Sum::encodings(rules, sum)?, shares })
    }

    /// v_i·G = Σ c_i − Σ D_i.
    fn point(&self, index: usize) -> Result<RistrettoPoint, TrusteeError> {
        let sum = codec::point("a point of the sum", &self.sum[index])?;
        self.shares.iter().try_fold(sum, |rest, share| Ok(rest - share.point(index)?))
    }
}
