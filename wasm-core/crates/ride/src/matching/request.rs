//! The rider's request, as the operator and the drivers read it.

use blindtab_group::codec::{DecodeError, Reader};

use super::{Mode, bfv, table};
use crate::map::City;
use crate::{RideError, VERSION};

const HEADER_BYTES: usize = 2 + 32 + 4;

/// A request whose version, city, zone and length are right. Its ciphertexts are not yet decoded.
pub struct Request<'a> {
    /// How distances are computed.
    pub mode: Mode,
    /// The rider's zone.
    pub zone: u32,
    pub(super) area: Vec<u32>,
    pub(super) body: &'a [u8],
}

impl<'a> Request<'a> {
    /// Reads a whole request.
    pub fn read(city: &City, bytes: &'a [u8]) -> Result<Self, RideError> {
        let request = Self::read_header(city, bytes)?;
        request.with_length(bytes.len(), Self::whole_bytes)
    }

    /// Reads a whole request, or its first [`Request::driver_bytes`].
    pub(super) fn read_as_driver(city: &City, bytes: &'a [u8]) -> Result<Self, RideError> {
        let request = Self::read_header(city, bytes)?;
        if bytes.len() == request.whole_bytes() {
            return Ok(request);
        }
        request.with_length(bytes.len(), Self::driver_bytes)
    }

    /// The length of every request from this zone.
    pub fn length(city: &City, mode: Mode, zone: u32) -> Result<usize, RideError> {
        Ok(Self { mode, zone, area: city.area(zone)?, body: &[] }.whole_bytes())
    }

    /// How much of the request's start a driver needs. In BFV the rest is the rider's ciphertext.
    pub fn driver_bytes(&self) -> usize {
        match self.mode {
            Mode::Table => HEADER_BYTES + 32 + table::ENTRY_BYTES * self.area.len(),
            _ => HEADER_BYTES + bfv::SEEDED_BYTES,
        }
    }

    fn whole_bytes(&self) -> usize {
        self.driver_bytes() + if self.mode == Mode::Table { 0 } else { bfv::SEEDED_BYTES }
    }

    fn read_header(city: &City, bytes: &'a [u8]) -> Result<Self, RideError> {
        let mut reader = Reader::new("the request", bytes);
        let (mode, zone) = read_header(city, &mut reader)?;
        Ok(Self { mode, zone, area: city.area(zone)?, body: &bytes[HEADER_BYTES..] })
    }

    fn with_length(self, found: usize, length: fn(&Self) -> usize) -> Result<Self, RideError> {
        let expected = length(&self);
        if found != expected {
            return Err(DecodeError::Length { what: "the request", expected, found }.into());
        }
        Ok(self)
    }
}

/// The start of a request, where `place` is a zone, and of a rider's state, where it is a junction.
pub(super) fn header(city: &City, mode: Mode, place: u32) -> Vec<u8> {
    [&[VERSION, mode as u8][..], city.hash(), &place.to_le_bytes()].concat()
}

pub(super) fn read_header(city: &City, reader: &mut Reader) -> Result<(Mode, u32), RideError> {
    reader.version(VERSION)?;
    let mode = Mode::from_byte(reader.array()?)?;
    if reader.array()? != city.hash() {
        return Err(RideError::WrongCity);
    }
    Ok((mode, reader.u32()?))
}
