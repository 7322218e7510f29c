//! Zones: unions of cells, and all that the operator learns of where anyone is.

use std::collections::BTreeSet;

use super::plane::{Centre, distance};
use super::{City, cells};
use crate::RideError;
use crate::error::within;

impl City {
    /// The zone and those that a road joins to it, in order. A request goes to drivers in all of
    /// them wherever the rider is, since doing so only near an edge would say that she is near one.
    pub fn near_zones(&self, zone: u32) -> Result<&[u32], RideError> {
        within("the zone", zone as usize, 0, self.zone_count() - 1)?;
        Ok(&self.near_zones[zone as usize])
    }

    /// The cells of [`City::near_zones`], in order.
    pub fn area(&self, zone: u32) -> Result<Vec<u32>, RideError> {
        let near = self.near_zones(zone)?;
        let cells = (0..).zip(&self.parts.cell_zones);
        Ok(cells.filter(|(_, zone)| near.binary_search(zone).is_ok()).map(|(at, _)| at).collect())
    }

    /// Draws new zones, each with at least `least` of the rides that start at `pickups`, and at
    /// least `least_cells` cells if the city has that many: downtown, one cell alone has rides
    /// enough. Of the zones that are short, the quietest joins its nearest neighbour, and so on.
    pub fn with_zones(
        &self,
        pickups: &[u32],
        least: u32,
        least_cells: u32,
    ) -> Result<Self, RideError> {
        within("the number of rides in a zone", least as usize, 1, pickups.len())?;
        let mut rides = vec![0; self.cell_count()];
        for &junction in pickups {
            rides[self.cell_of(junction)? as usize] += 1;
        }
        let mut centres = Centre::of_groups(&self.points, &self.parts.junction_cells);
        let mut neighbours = neighbours(&self.parts.graph, &self.parts.junction_cells);
        let mut members: Vec<Vec<u32>> = (0..rides.len() as u32).map(|cell| vec![cell]).collect();
        let mut waiting: BTreeSet<(u32, u32)> = rides.iter().copied().zip(0..).collect();

        while let Some((count, small)) = waiting.pop_first() {
            if count >= least && members[small as usize].len() >= least_cells as usize {
                continue;
            }
            let others = (0..rides.len() as u32)
                .filter(|&at| at != small && !members[at as usize].is_empty());
            let mut around = std::mem::take(&mut neighbours[small as usize]);
            let centre = centres[small as usize];
            let gap = |zone: &u32| distance(centre.point(), centres[*zone as usize].point());
            let nearer = |a: &u32, b: &u32| gap(a).total_cmp(&gap(b));
            let Some(other) =
                (around.iter().copied().min_by(nearer)).or_else(|| others.min_by(nearer))
            else {
                break;
            };

            let at = other as usize;
            waiting.remove(&(rides[at], other));
            rides[at] += count;
            waiting.insert((rides[at], other));
            centres[at].absorb(centre);
            let moved = std::mem::take(&mut members[small as usize]);
            members[at].extend(moved);
            around.remove(&other);
            neighbours[at].remove(&small);
            for &zone in &around {
                neighbours[zone as usize].remove(&small);
                neighbours[zone as usize].insert(other);
            }
            neighbours[at].extend(around);
        }

        let mut labels = vec![0; self.cell_count()];
        for (zone, cells) in members.iter().enumerate() {
            cells.iter().for_each(|&cell| labels[cell as usize] = zone);
        }
        let cell_zones = cells::renumber(labels.into_iter());
        Self::from_parts(super::Parts { cell_zones, ..self.parts.clone() })
    }
}

/// For each group of junctions, the other groups that a road joins to it in either direction.
pub(super) fn neighbours(graph: &super::Graph, groups: &[u32]) -> Vec<BTreeSet<u32>> {
    let mut neighbours = vec![BTreeSet::new(); super::count_of(groups)];
    for road in &graph.roads {
        let (from, to) = (groups[road.from as usize], groups[road.to as usize]);
        if from != to {
            neighbours[from as usize].insert(to);
            neighbours[to as usize].insert(from);
        }
    }
    neighbours
}
