use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;
use blindtab_token::TokenError;

use crate::map::OFF_MAP_METRES;

/// Why a step of a ride was refused. No message holds a position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RideError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error(transparent)]
    Token(#[from] TokenError),
    #[error("{what} is {found}; it must be from {least} to {most}")]
    Range { what: &'static str, found: usize, least: usize, most: usize },
    #[error("{0}")]
    Request(&'static str),
    #[error("{0}")]
    Encoding(&'static str),
    #[error("{0}")]
    City(String),
    #[error("the position is off the map: no road is within {OFF_MAP_METRES} m of it")]
    OffMap,
    #[error("no road leads from the first junction to the second")]
    NoRoute,
    #[error("this was made for another city file")]
    WrongCity,
    #[error(
        "zone {zone} is too wide for the modulus: it spans {metres} m with its neighbours, and \
         {limit} m fit at a unit of {unit} m; use a unit of {needed} m, smaller zones or table mode"
    )]
    ZoneTooWide { zone: u32, metres: u32, limit: u32, unit: u32, needed: u32 },
    #[error(
        "zone {zone} is too wide for a table: it has {cells} cells with its neighbours, and {limit} \
         fit; use larger cells or smaller zones"
    )]
    TooManyCells { zone: u32, cells: usize, limit: usize },
    #[error("the driver's cell does not give the reply that she sent")]
    Opening,
    #[error("{0}")]
    Channel(&'static str),
}

impl Coded for RideError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::Token(error) => error.code(),
            Self::Range { .. } | Self::Request(_) => "bad_request",
            Self::Encoding(_) => "bad_encoding",
            Self::City(_) => "bad_city",
            Self::OffMap => "off_map",
            Self::NoRoute => "no_route",
            Self::WrongCity => "wrong_city",
            Self::ZoneTooWide { .. } | Self::TooManyCells { .. } => "zone_too_wide",
            Self::Opening => "bad_opening",
            Self::Channel(_) => "bad_channel",
        }
    }
}

pub fn within(
    what: &'static str,
    found: usize,
    least: usize,
    most: usize,
) -> Result<(), RideError> {
    let fits = (least..=most).contains(&found);
    if fits { Ok(()) } else { Err(RideError::Range { what, found, least, most }) }
}
