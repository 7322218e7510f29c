//! The public city: roads, cells, zones and routes. Every party holds the same file.

mod cells;
mod distances;
mod embed;
mod file;
mod generate;
mod graph;
mod plane;
pub mod quality;
mod zones;

pub use distances::TABLE_VALUES;
pub use file::MAX_FILE_BYTES;
pub use generate::generate;
pub use graph::{Graph, MAX_JUNCTIONS, MAX_ROADS, Road, UNREACHABLE};
pub use plane::Position;

use self::embed::Embedding;
use self::plane::{Centre, Plane, Point, distance, distance_to_segment};
use crate::RideError;
use crate::error::within;

/// A position further than this from every road is off the map.
pub const OFF_MAP_METRES: f64 = 500.0;
const MAX_TEXT_BYTES: usize = 200;

/// What an operator chooses about a city.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    /// For people to read.
    pub name: String,
    /// Whose roads these are. Maps show it.
    pub credit: String,
    /// The side of a cell. Larger cells hide drivers better and match them worse.
    pub cell_metres: u32,
    /// The step in which distances are encrypted.
    pub unit_metres: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { name: String::new(), credit: String::new(), cell_metres: 250, unit_metres: 25 }
    }
}

impl Settings {
    fn check(&self) -> Result<(), RideError> {
        within("the length of the city's name", self.name.len(), 0, MAX_TEXT_BYTES)?;
        within("the length of the map's credit", self.credit.len(), 0, MAX_TEXT_BYTES)?;
        within("the cell size in metres", self.cell_metres as usize, 10, 10_000)?;
        within("the unit in metres", self.unit_metres as usize, 1, 2000)
    }
}

/// What the file holds.
#[derive(Clone)]
struct Parts {
    settings: Settings,
    graph: Graph,
    junction_cells: Vec<u32>,
    cell_zones: Vec<u32>,
    embedding: Option<Embedding>,
}

/// A road graph with its cells and zones.
pub struct City {
    parts: Parts,
    hash: [u8; 32],
    plane: Plane,
    points: Vec<Point>,
    cell_centres: Vec<Point>,
    near_zones: Vec<Vec<u32>>,
}

/// The shortest way between two junctions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    /// Its length.
    pub metres: u32,
    /// Every junction on it, with both ends.
    pub junctions: Vec<u32>,
}

impl City {
    /// Lays cells over a graph. The whole city is one zone.
    pub fn new(graph: Graph, settings: Settings) -> Result<Self, RideError> {
        settings.check()?;
        let plane = Plane::around(&graph.positions)?;
        let points: Vec<_> = graph.positions.iter().map(|&at| plane.project(at)).collect();
        let junction_cells = cells::assign(&graph, &points, settings.cell_metres);
        let cell_zones = vec![0; count_of(&junction_cells)];
        Self::from_parts(Parts { settings, graph, junction_cells, cell_zones, embedding: None })
    }

    fn from_parts(parts: Parts) -> Result<Self, RideError> {
        let Parts { graph, junction_cells, cell_zones, .. } = &parts;
        let plane = Plane::around(&graph.positions)?;
        let points: Vec<_> = graph.positions.iter().map(|&at| plane.project(at)).collect();
        let cell_centres =
            Centre::of_groups(&points, junction_cells).into_iter().map(Centre::point).collect();
        let zones: Vec<_> = junction_cells.iter().map(|&cell| cell_zones[cell as usize]).collect();
        let near_zones = (zones::neighbours(graph, &zones).into_iter().zip(0..))
            .map(|(mut near, zone)| {
                near.insert(zone);
                near.into_iter().collect()
            })
            .collect();
        let hash = blindtab_group::sha256(&parts.to_bytes());
        Ok(Self { parts, hash, plane, points, cell_centres, near_zones })
    }

    /// SHA-256 of the city's file.
    pub fn hash(&self) -> &[u8; 32] {
        &self.hash
    }

    /// What the operator chose.
    pub fn settings(&self) -> &Settings {
        &self.parts.settings
    }

    /// The junctions and roads.
    pub fn graph(&self) -> &Graph {
        &self.parts.graph
    }

    /// West, south, east and north, in degrees.
    pub fn bounds(&self) -> [f64; 4] {
        self.plane.bounds
    }

    /// The cell of each junction.
    pub fn junction_cells(&self) -> &[u32] {
        &self.parts.junction_cells
    }

    /// The zone of each cell.
    pub fn cell_zones(&self) -> &[u32] {
        &self.parts.cell_zones
    }

    /// Cells are numbered from 0 to one less than this.
    pub fn cell_count(&self) -> usize {
        self.cell_centres.len()
    }

    /// Zones are numbered from 0 to one less than this.
    pub fn zone_count(&self) -> usize {
        self.near_zones.len()
    }

    /// The cell that holds a junction.
    pub fn cell_of(&self, junction: u32) -> Result<u32, RideError> {
        self.check_junction(junction)?;
        Ok(self.parts.junction_cells[junction as usize])
    }

    /// The zone that holds a junction.
    pub fn zone_of(&self, junction: u32) -> Result<u32, RideError> {
        Ok(self.parts.cell_zones[self.cell_of(junction)? as usize])
    }

    /// The junction that stands for a position, and how many metres away it is. That is the nearest
    /// one, or if none is near, the nearer end of the long road that the position is beside.
    pub fn locate(&self, position: Position) -> Result<(u32, f64), RideError> {
        let point = self.plane.project(position);
        let at = |junction: u32| self.points[junction as usize];
        let nearer = |a: &(u32, f64), b: &(u32, f64)| a.1.total_cmp(&b.1);
        let measured = |junction| (junction, distance(point, at(junction)));
        let nearest = (0..self.points.len() as u32).map(measured).min_by(nearer);
        let end_of_road = || {
            let (road, _) = (self.graph().roads.iter())
                .map(|road| (road, distance_to_segment(point, at(road.from), at(road.to))))
                .filter(|&(_, metres)| metres <= OFF_MAP_METRES)
                .min_by(|a, b| a.1.total_cmp(&b.1))?;
            [road.from, road.to].map(measured).into_iter().min_by(nearer)
        };
        (nearest.filter(|&(_, metres)| metres <= OFF_MAP_METRES))
            .or_else(end_of_road)
            .ok_or(RideError::OffMap)
    }

    /// The shortest route. It uses whole numbers alone, so rider and driver find the same fare.
    pub fn route(&self, from: u32, to: u32) -> Result<Route, RideError> {
        self.check_junction(from.max(to))?;
        let mut next = vec![to; self.points.len()];
        let distances = self.graph().arriving.search(to, |junction, _, before| {
            next[junction as usize] = before;
            junction != from
        });
        let metres = distances[from as usize];
        if metres == UNREACHABLE {
            return Err(RideError::NoRoute);
        }
        let step = |&at: &u32| (at != to).then(|| next[at as usize]);
        Ok(Route { metres, junctions: std::iter::successors(Some(from), step).collect() })
    }

    fn check_junction(&self, junction: u32) -> Result<(), RideError> {
        within("the junction", junction as usize, 0, self.points.len() - 1)
    }
}

/// How many groups there are, when they are numbered from 0.
fn count_of(groups: &[u32]) -> usize {
    groups.iter().max().map_or(0, |&last| last as usize + 1)
}
