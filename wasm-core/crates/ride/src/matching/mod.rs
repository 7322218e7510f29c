//! Finding the nearest driver without showing the operator a position.
//!
//! | Step | Who | Does |
//! |---|---|---|
//! | [`Rider::ask`] | rider | makes a fresh key and a [`Request`] |
//! | [`assign_seats`] | operator | gives each driver in the area a random seat |
//! | [`reply`] | driver | encrypts her cell |
//! | [`Combiner`] | operator | turns the replies into one answer |
//! | [`Rider::pick`] | rider | decrypts a distance for each seat |
//! | [`Rider::check_opening`] | rider | holds the picked driver to her reply |
//!
//! Whatever key or table a rider sends, a reply depends on the driver's cell, her seat and fresh
//! randomness alone. So no coalition learns more than the cell.

mod bfv;
mod driver;
mod operator;
mod request;
mod rider;
mod table;

use std::str::FromStr;

pub use driver::{Reply, reply};
pub use operator::{Combiner, assign_seats};
pub use request::Request;
pub use rider::{Candidate, Pick, Rider};

pub use self::bfv::{EMPTY_GROUPS, PLAIN_MODULUS, SLOTS, parameters};
use crate::RideError;
use crate::map::City;

/// The most drivers in one request.
pub const MAX_DRIVERS: usize = 16_384;
/// The most cells in one table, which is then 4 MiB.
pub const MAX_TABLE_CELLS: usize = 65_536;

/// How distances are computed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The rider encrypts her road distance from every cell, and each driver returns her own.
    Table = 0,
    /// BFV, with a result for each driver.
    S1 = 1,
    /// BFV, with many drivers in one result.
    S2 = 2,
    /// As S2, and the operator confines each driver's plaintext to her own slots.
    S3 = 3,
}

impl Mode {
    /// Every mode, by its number.
    pub const ALL: [Self; 4] = [Self::Table, Self::S1, Self::S2, Self::S3];

    /// As people write it.
    pub fn name(self) -> &'static str {
        ["table", "s1", "s2", "s3"][self as usize]
    }

    /// The length of a driver's reply.
    pub fn reply_bytes(self) -> usize {
        1 + if self == Self::Table { table::ENTRY_BYTES } else { bfv::REPLY_BYTES }
    }

    /// Refuses a zone that this mode cannot serve. In BFV a squared distance that reached the
    /// plaintext modulus would wrap, and a far driver would look near.
    pub fn check_zone(self, city: &City, zone: u32) -> Result<(), RideError> {
        if self == Self::Table {
            let (cells, limit) = (city.area(zone)?.len(), MAX_TABLE_CELLS);
            let fits = cells <= limit;
            return if fits { Ok(()) } else { Err(RideError::TooManyCells { zone, cells, limit }) };
        }
        let Some(squared) = city.squared_span_over(zone, PLAIN_MODULUS)? else { return Ok(()) };
        let unit = city.settings().unit_metres;
        let [span, fits] = [squared, PLAIN_MODULUS].map(|squared| (squared as f64).sqrt());
        // Rounding to each of the two units can move both ends half a step along every axis.
        let slack = (city.dimensions() as f64).sqrt();
        let needed = (f64::from(unit) * (span + slack) / (fits - slack)).ceil() as u32;
        let [metres, limit] = [span, fits].map(|units| (units * f64::from(unit)) as u32);
        Err(RideError::ZoneTooWide { zone, metres, limit, unit, needed })
    }

    fn from_byte([byte]: &[u8; 1]) -> Result<Self, RideError> {
        Self::ALL.get(usize::from(*byte)).copied().ok_or(RideError::Encoding("the mode is unknown"))
    }
}

impl FromStr for Mode {
    type Err = RideError;

    fn from_str(name: &str) -> Result<Self, RideError> {
        (Self::ALL.into_iter().find(|mode| mode.name() == name))
            .ok_or(RideError::Request("the mode is table, s1, s2 or s3"))
    }
}
