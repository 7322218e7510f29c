//! Directed roads, and shortest paths over them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Position;
use crate::RideError;
use crate::error::within;

/// The most junctions in a city.
pub const MAX_JUNCTIONS: usize = 500_000;
/// The most directed roads in a city.
pub const MAX_ROADS: usize = 2_000_000;
const MAX_ROAD_METRES: usize = 1_000_000;

/// The distance to a junction that no road leads to.
pub const UNREACHABLE: u32 = u32::MAX;

/// One direction of a road between two junctions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Road {
    pub from: u32,
    pub to: u32,
    pub metres: u32,
}

/// Junctions, numbered from 0, and the roads between them.
#[derive(Clone)]
pub struct Graph {
    pub(super) positions: Vec<Position>,
    pub(super) roads: Vec<Road>,
    pub(super) leaving: Links,
    pub(super) arriving: Links,
}

impl Graph {
    /// Checks the sizes, and that each road joins two of the junctions.
    pub fn new(positions: Vec<Position>, roads: Vec<Road>) -> Result<Self, RideError> {
        let count = positions.len();
        within("the number of junctions", count, 1, MAX_JUNCTIONS)?;
        within("the number of roads", roads.len(), 0, MAX_ROADS)?;
        for road in &roads {
            within("a road's junction", road.from.max(road.to) as usize, 0, count - 1)?;
            within("a road's length in metres", road.metres as usize, 0, MAX_ROAD_METRES)?;
        }
        let leaving = Links::new(count, roads.iter().map(|r| (r.from, r.to, r.metres)).collect());
        let arriving = Links::new(count, roads.iter().map(|r| (r.to, r.from, r.metres)).collect());
        Ok(Self { positions, roads, leaving, arriving })
    }

    /// Where each junction is.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Every road.
    pub fn roads(&self) -> &[Road] {
        &self.roads
    }

    /// The largest part in which a car can get from any junction to any other, renumbered.
    pub fn largest_connected_part(&self) -> Result<Self, RideError> {
        // Kosaraju: in this order, each search against the traffic finds exactly one part.
        let mut seen = vec![false; self.positions.len()];
        let mut order = Vec::new();
        for start in 0..self.positions.len() as u32 {
            order.extend(self.leaving.finishing_order(start, &mut seen));
        }
        seen.fill(false);
        let parts = order.iter().rev().map(|&at| self.arriving.finishing_order(at, &mut seen));
        let mut kept = parts.max_by_key(Vec::len).unwrap_or_default();
        kept.sort_unstable();

        let number = |junction| kept.binary_search(&junction).ok().map(|at| at as u32);
        let roads = (self.roads.iter())
            .filter_map(|r| Some(Road { from: number(r.from)?, to: number(r.to)?, ..*r }))
            .collect();
        Self::new(kept.iter().map(|&at| self.positions[at as usize]).collect(), roads)
    }
}

/// For each junction, the junctions one road away and that road's length.
#[derive(Clone)]
pub(super) struct Links {
    starts: Vec<u32>,
    links: Vec<(u32, u32)>,
}

impl Links {
    fn new(count: usize, mut roads: Vec<(u32, u32, u32)>) -> Self {
        roads.sort_unstable();
        let starts = (0..=count as u32).map(|at| roads.partition_point(|r| r.0 < at) as u32);
        Self { starts: starts.collect(), links: roads.iter().map(|r| (r.1, r.2)).collect() }
    }

    pub fn of(&self, junction: u32) -> &[(u32, u32)] {
        let at = junction as usize;
        &self.links[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    /// Dijkstra's search. `settle` gets each junction, its distance and the junction before it,
    /// nearest first, and says whether to go on. Only the settled junctions' distances are final.
    pub fn search(&self, start: u32, mut settle: impl FnMut(u32, u32, u32) -> bool) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.starts.len() - 1];
        distances[start as usize] = 0;
        let mut queue = BinaryHeap::from([Reverse((0, start, start))]);
        while let Some(Reverse((distance, junction, before))) = queue.pop() {
            if distance > distances[junction as usize] {
                continue;
            }
            if !settle(junction, distance, before) {
                break;
            }
            for &(next, metres) in self.of(junction) {
                let further = distance.saturating_add(metres);
                if further < distances[next as usize] {
                    distances[next as usize] = further;
                    queue.push(Reverse((further, next, junction)));
                }
            }
        }
        distances
    }

    /// The unseen junctions that `start` leads to, as a depth-first search leaves them.
    fn finishing_order(&self, start: u32, seen: &mut [bool]) -> Vec<u32> {
        let mut is_new = |junction: u32| !std::mem::replace(&mut seen[junction as usize], true);
        let (mut order, mut stack) = (Vec::new(), Vec::new());
        if is_new(start) {
            stack.push((start, self.of(start).iter()));
        }
        while let Some((junction, links)) = stack.last_mut() {
            match links.find(|link| is_new(link.0)) {
                Some(&(next, _)) => stack.push((next, self.of(next).iter())),
                None => {
                    order.push(*junction);
                    stack.pop();
                }
            }
        }
        order
    }
}
