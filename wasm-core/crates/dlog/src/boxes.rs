//! The giant steps: where to put the box next.
//!
//! Boxes come in order of the fewest ballots that reach them. A batch holds only so many entries,
//! so few of its values can come late in that order, however hostile its ballots are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use curve25519_dalek::RistrettoPoint;

use crate::packing::{Field, pack};
use crate::step::vartime_mul_base;
use crate::table::Side;

/// After this many boxes, a kangaroo is the cheaper way on.
pub const MAX_BOXES: usize = 1 << 15;
/// Views far outnumber clicks, and clicks conversions. So a box comes this many times sooner for
/// each high field in which it has not moved.
const PREFERENCE: i64 = 4;

/// One place for the box.
pub struct Giant {
    /// How far it is moved, as a packed value.
    pub offset: i64,
    /// `offset`·G.
    pub point: RistrettoPoint,
    /// Every value in this box or a later one takes at least this many ballots.
    pub fewest_ballots: i64,
}

/// One place along one field.
struct Stop {
    /// The ballots that it takes to get as far from 0 as the nearest digit here.
    rank: i64,
    offset: i64,
}

/// The places that cover a batch's values, worked out as they are needed.
pub struct Boxes {
    fields: Vec<Field>,
    stops: Vec<Vec<Stop>>,
    /// Places next to those already given, by rank and then by their stop on each field.
    frontier: BinaryHeap<Reverse<(i64, usize, Vec<usize>)>>,
    given: Vec<Giant>,
}

impl Boxes {
    pub fn new(fields: &[Field], sides: &[Side], ballots: i64) -> Self {
        let stops = fields.iter().zip(sides).map(|(&field, &side)| stops(field, side, ballots));
        Self {
            fields: fields.to_vec(),
            stops: stops.collect(),
            frontier: BinaryHeap::from([Reverse((0, 0, vec![0; fields.len()]))]),
            given: Vec::new(),
        }
    }

    /// Up to `count` places from number `start` on. None are left once all values are covered.
    pub fn get(&mut self, start: usize, count: usize) -> &[Giant] {
        while self.given.len() < start + count {
            let Some(Reverse((rank, _, place))) = self.frontier.pop() else { break };
            self.give(rank, &place);
        }
        &self.given[start..self.given.len().min(start + count)]
    }

    fn give(&mut self, rank: i64, place: &[usize]) {
        let offset = pack(&self.fields, self.at(place).map(|stop| stop.offset));
        let noise = self.fields.iter().map(|field| field.ballots_for(field.headroom));
        let fewest_ballots = (rank - noise.fold(0, i64::max)).max(0);
        self.given.push(Giant { offset, point: vartime_mul_base(offset), fewest_ballots });

        // Moving on only from the last field that has moved reaches each place exactly once.
        let last_moved = place.iter().rposition(|&stop| stop > 0).unwrap_or(0);
        for field in last_moved..place.len() {
            let mut next = place.to_vec();
            next[field] += 1;
            if next[field] < self.stops[field].len() {
                let rank = self.at(&next).map(|stop| stop.rank).fold(0, i64::max);
                let rank = rank / PREFERENCE.pow((place.len() - 1 - field) as u32);
                self.frontier.push(Reverse((rank, next.iter().sum(), next)));
            }
        }
    }

    fn at(&self, place: &[usize]) -> impl Iterator<Item = &Stop> {
        self.stops.iter().zip(place).map(|(stops, &stop)| &stops[stop])
    }
}

/// The places along one field that hold a digit which `ballots` and noise can make, nearest first.
fn stops(field: Field, Side { low, width }: Side, ballots: i64) -> Vec<Stop> {
    let highest = ballots * field.cap + field.headroom;
    let up = (0..).map(|i| (i * width, low + i * width)).take_while(|&(_, near)| near <= highest);
    let down = (1..).map(|i| (-i * width, i * width - (low + width - 1)));
    let down = down.take_while(|&(_, near)| near <= field.headroom);
    // One more than can be used, so that running out of places always means all were tried.
    let mut stops: Vec<_> = (up.take(MAX_BOXES + 1).chain(down.take(MAX_BOXES)))
        .map(|(offset, near)| Stop { rank: field.ballots_for(near), offset })
        .collect();
    stops.sort_by_key(|stop| stop.rank);
    stops
}
