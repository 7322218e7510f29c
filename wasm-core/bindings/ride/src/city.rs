//! The public city.

use blindtab_bridge::{
    Float64Array, Result, Uint8Array, Uint32Array, bytes, coded, export, floats, refusal, words,
};
use blindtab_ride::map::{self, Graph, Position, Road, Settings, quality};
use blindtab_ride::matching::Mode;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

/// Roads, cells and zones. Load it once and keep it.
#[export]
pub struct City {
    pub(crate) map: map::City,
}

/// A city's settings and sizes, and its bounds in degrees.
#[export(object)]
#[allow(missing_docs)]
pub struct CityInfo {
    pub name: String,
    /// Whose roads these are. Show it on every map.
    pub credit: String,
    /// SHA-256 of the file.
    pub hash: Uint8Array,
    pub junctions: u32,
    pub roads: u32,
    pub cells: u32,
    pub zones: u32,
    pub cell_metres: u32,
    pub unit_metres: u32,
    /// The length of the vectors in S1, S2 and S3.
    pub dimensions: u32,
    /// Whether those were fitted to road distance.
    pub embedded: bool,
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

/// The junction that stands for a position, and how far from it that is.
#[export(object)]
#[allow(missing_docs)]
pub struct Place {
    pub junction: u32,
    pub cell: u32,
    pub zone: u32,
    pub lon: f64,
    pub lat: f64,
    pub metres: f64,
}

/// The shortest way between two junctions, with both ends.
#[export(object)]
#[allow(missing_docs)]
pub struct Route {
    pub metres: u32,
    pub junctions: Uint32Array,
}

/// The mean road distance beyond the best driver's, and the share of matches within 500 m of her.
#[export(object)]
#[allow(missing_docs)]
pub struct Score {
    pub extra_metres: f64,
    pub close_share: f64,
}

/// The paper's exact straight line, `table`, and S1 to S3, on the same requests.
#[export(object)]
#[allow(missing_docs)]
pub struct Quality {
    pub exact_line: Score,
    pub table: Score,
    pub bfv: Score,
}

#[export]
impl City {
    /// Reads a city file.
    pub fn from_bytes(file: &[u8]) -> Result<City> {
        Ok(City { map: map::City::from_bytes(file).map_err(coded)? })
    }

    /// The city file.
    pub fn to_bytes(&self) -> Uint8Array {
        bytes(self.map.to_bytes())
    }

    /// Its settings, sizes and bounds.
    pub fn info(&self) -> CityInfo {
        let Settings { name, credit, cell_metres, unit_metres } = self.map.settings().clone();
        let [west, south, east, north] = self.map.bounds();
        CityInfo {
            name,
            credit,
            hash: bytes(self.map.hash()),
            junctions: self.map.graph().positions().len() as u32,
            roads: self.map.graph().roads().len() as u32,
            cells: self.map.cell_count() as u32,
            zones: self.map.zone_count() as u32,
            cell_metres,
            unit_metres,
            dimensions: self.map.dimensions() as u32,
            embedded: self.map.has_embedding(),
            west,
            south,
            east,
            north,
        }
    }

    /// The longitude and latitude of each junction.
    pub fn positions(&self) -> Float64Array {
        let positions = self.map.graph().positions().iter();
        floats(&positions.flat_map(|position| position.degrees()).collect::<Vec<_>>())
    }

    /// From, to and metres of each directed road.
    pub fn roads(&self) -> Uint32Array {
        let roads = self.map.graph().roads().iter();
        words(&roads.flat_map(|road| [road.from, road.to, road.metres]).collect::<Vec<_>>())
    }

    /// The cell of each junction.
    pub fn junction_cells(&self) -> Uint32Array {
        words(self.map.junction_cells())
    }

    /// The zone of each cell.
    pub fn cell_zones(&self) -> Uint32Array {
        words(self.map.cell_zones())
    }

    /// Throws `off_map` if no road is within 500 m.
    pub fn locate(&self, lon: f64, lat: f64) -> Result<Place> {
        let position = Position::from_degrees(lon, lat).map_err(coded)?;
        let (junction, metres) = self.map.locate(position).map_err(coded)?;
        let [lon, lat] = self.map.graph().positions()[junction as usize].degrees();
        let cell = self.map.cell_of(junction).map_err(coded)?;
        Ok(Place { junction, cell, zone: self.map.cell_zones()[cell as usize], lon, lat, metres })
    }

    /// The same on every platform. Throws `no_route`.
    pub fn route(&self, from: u32, to: u32) -> Result<Route> {
        let route = self.map.route(from, to).map_err(coded)?;
        Ok(Route { metres: route.metres, junctions: words(&route.junctions) })
    }

    /// The zone and its neighbours. Drivers in all of them get its requests.
    pub fn near_zones(&self, zone: u32) -> Result<Uint32Array> {
        Ok(words(self.map.near_zones(zone).map_err(coded)?))
    }

    /// Throws `zone_too_wide` unless the mode can serve every zone.
    pub fn check_mode(&self, mode: String) -> Result<()> {
        let mode: Mode = mode.parse().map_err(coded)?;
        let mut zones = 0..self.map.zone_count() as u32;
        zones.try_for_each(|zone| mode.check_zone(&self.map, zone)).map_err(coded)
    }

    /// The same roads under new cells, as one zone and without an embedding.
    pub fn with_cells(&self, cell_metres: u32) -> Result<City> {
        let settings = Settings { cell_metres, ..self.map.settings().clone() };
        Ok(City { map: map::City::new(self.map.graph().clone(), settings).map_err(coded)? })
    }

    /// New zones, each with at least `least` of the rides that start at these junctions, and at
    /// least `cells` cells.
    pub fn with_zones(&self, pickups: &[u32], least: u32, cells: Option<u32>) -> Result<City> {
        Ok(City { map: self.map.with_zones(pickups, least, cells.unwrap_or(1)).map_err(coded)? })
    }

    /// Fits the vectors of S1, S2 and S3 to road distance.
    pub fn with_embedding(&self, dimensions: u32) -> Result<City> {
        let map = self.map.with_embedding(dimensions as usize, &mut fixed_draws());
        Ok(City { map: map.map_err(coded)? })
    }

    /// Matches in the clear, with riders drawn from `pickups` and drivers from `dropoffs`. Equal
    /// arguments draw equal requests, so that cell sizes can be compared.
    pub fn quality(
        &self,
        pickups: &[u32],
        dropoffs: &[u32],
        drivers: u32,
        requests: u32,
    ) -> Result<Quality> {
        let sizes = (drivers as usize, requests as usize);
        let found = quality::measure(&self.map, (pickups, dropoffs), sizes, &mut fixed_draws())
            .map_err(coded)?;
        let [exact_line, table, bfv] = [found.exact_line, found.table, found.bfv].map(|score| {
            Score { extra_metres: score.extra_metres, close_share: score.close_share }
        });
        Ok(Quality { exact_line, table, bfv })
    }
}

/// Makes a city of one zone, from arrays like those of `positions` and `roads`. With `connected`,
/// only the largest part is kept in which every junction leads to every other.
#[export]
pub fn build_city(
    positions: &[f64],
    roads: &[u32],
    name: String,
    credit: String,
    cell_metres: u32,
    unit_metres: u32,
    connected: bool,
) -> Result<City> {
    let ((positions, []), (roads, [])) = (positions.as_chunks(), roads.as_chunks()) else {
        return Err(refusal("bad_length", "a junction is two numbers, and a road three".into()));
    };
    let positions = positions.iter().map(|&[lon, lat]| Position::from_degrees(lon, lat));
    let roads = roads.iter().map(|&[from, to, metres]| Road { from, to, metres }).collect();
    let settings = Settings { name, credit, cell_metres, unit_metres };
    let map = (positions.collect::<std::result::Result<_, _>>())
        .and_then(|positions| Graph::new(positions, roads))
        .and_then(|graph| if connected { graph.largest_connected_part() } else { Ok(graph) })
        .and_then(|graph| map::City::new(graph, settings));
    Ok(City { map: map.map_err(coded)? })
}

/// A small city in one zone, with a river, two bridges and one-way streets.
#[export]
pub fn generate_city(seed: u32) -> City {
    City { map: map::generate(seed) }
}

/// For sampling public data, where a repeatable result is worth more than a secret one.
fn fixed_draws() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(0)
}
