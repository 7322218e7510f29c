//! The city file. Numbers are 32 bits, little-endian, and each city has one encoding.

use blindtab_group::codec::Reader;
use blindtab_group::{Coded, sha256};

use super::embed::{Embedding, MAX_COORDINATE, MAX_DIMENSIONS};
use super::{City, Graph, Parts, Position, Road, Settings, cells, count_of};
use crate::error::within;
use crate::{RideError, VERSION};

const MAGIC: &[u8] = b"blindtab city\n";
/// No city's file is larger.
pub const MAX_FILE_BYTES: usize = 64 << 20;

impl City {
    /// The file that the operator publishes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.parts.to_bytes()
    }

    /// Reads a city file.
    pub fn from_bytes(file: &[u8]) -> Result<Self, RideError> {
        within("the city file's size in bytes", file.len(), 0, MAX_FILE_BYTES)?;
        let rest = file.strip_prefix(MAGIC).ok_or_else(|| {
            RideError::City("this is not a city file; make one with \"blindtab ride city\"".into())
        })?;
        Parts::read(file, rest).and_then(Self::from_parts).map_err(|error| match error.code() {
            "unknown_version" => error,
            _ => RideError::City(format!("the city file is damaged: {error}")),
        })
    }
}

impl Parts {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let Self { settings, graph, junction_cells, cell_zones, embedding } = self;
        let mut file = [MAGIC, &[VERSION]].concat();
        for text in [&settings.name, &settings.credit] {
            file.extend((text.len() as u32).to_le_bytes());
            file.extend(text.as_bytes());
        }
        let dimensions = embedding.as_ref().map_or(0, |embedding| embedding.dimensions);
        let mut numbers = vec![settings.cell_metres, settings.unit_metres];
        numbers.extend([graph.positions.len(), graph.roads.len(), dimensions].map(|n| n as u32));
        numbers.extend(graph.positions.iter().flat_map(|at| [at.lon as u32, at.lat as u32]));
        numbers.extend(graph.roads.iter().flat_map(|road| [road.from, road.to, road.metres]));
        numbers.extend(junction_cells.iter().chain(cell_zones));
        if let Some(Embedding { cells, junctions, .. }) = embedding {
            numbers.extend(cells.iter().chain(junctions).map(|&metres| metres as u32));
        }
        file.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
        file.extend(sha256(&file));
        file
    }

    fn read(file: &[u8], after_magic: &[u8]) -> Result<Self, RideError> {
        let mut whole = Reader::new("the city file", after_magic);
        let reader = &mut whole;
        reader.version(VERSION)?;
        if file.split_last_chunk().is_none_or(|(body, sum)| sha256(body) != *sum) {
            return Err(RideError::Encoding("it is cut short, or was changed after it was made"));
        }
        let (name, credit) = (text(reader)?, text(reader)?);
        let (cell_metres, unit_metres) = (reader.u32()?, reader.u32()?);
        let settings = Settings { name, credit, cell_metres, unit_metres };
        settings.check()?;
        let [junctions, roads, dimensions] =
            [reader.u32()?, reader.u32()?, reader.u32()?].map(|count| count as usize);

        let positions = (numbers(reader, junctions, 2)?.chunks(2))
            .map(|at| Position { lon: at[0] as i32, lat: at[1] as i32 }.degrees())
            .map(|[lon, lat]| Position::from_degrees(lon, lat))
            .collect::<Result<_, _>>()?;
        let roads = (numbers(reader, roads, 3)?.chunks(3))
            .map(|road| Road { from: road[0], to: road[1], metres: road[2] })
            .collect();
        let graph = Graph::new(positions, roads)?;
        let junction_cells = groups(reader, junctions)?;
        let cell_zones = groups(reader, count_of(&junction_cells))?;
        let embedding = if dimensions == 0 {
            None
        } else {
            within("the number of dimensions", dimensions, 2, MAX_DIMENSIONS)?;
            let cells = vectors(reader, cell_zones.len(), dimensions)?;
            Some(Embedding {
                dimensions,
                cells,
                junctions: vectors(reader, junctions, dimensions)?,
            })
        };
        reader.bytes(32)?;
        whole.finish()?;
        Ok(Self { settings, graph, junction_cells, cell_zones, embedding })
    }
}

fn text(reader: &mut Reader) -> Result<String, RideError> {
    let length = reader.u32()? as usize;
    let text = str::from_utf8(reader.bytes(length)?);
    Ok(text.map_err(|_| RideError::Encoding("its name or credit is not UTF-8"))?.to_owned())
}

fn numbers(reader: &mut Reader, count: usize, each: usize) -> Result<Vec<u32>, RideError> {
    Ok(reader.arrays(count.saturating_mul(each))?.iter().map(|n| u32::from_le_bytes(*n)).collect())
}

/// Numbering by first appearance also means that no cell or zone is empty.
fn groups(reader: &mut Reader, count: usize) -> Result<Vec<u32>, RideError> {
    let groups = numbers(reader, count, 1)?;
    if groups != cells::renumber(groups.iter()) {
        return Err(RideError::Encoding("its cells or zones are not numbered in order"));
    }
    Ok(groups)
}

fn vectors(reader: &mut Reader, count: usize, dimensions: usize) -> Result<Vec<i32>, RideError> {
    let values: Vec<_> = numbers(reader, count, dimensions)?.iter().map(|&n| n as i32).collect();
    if values.iter().any(|metres| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(metres)) {
        return Err(RideError::Encoding("a coordinate of its embedding is out of range"));
    }
    Ok(values)
}
