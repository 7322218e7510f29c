//! The rider's steps.

use blindtab_group::codec::{self, Reader};
use rand_chacha::ChaCha20Rng;
use rand_core::{CryptoRng, SeedableRng};
use zeroize::Zeroizing;

use super::{MAX_DRIVERS, Mode, bfv, request, table};
use crate::error::within;
use crate::map::City;
use crate::{RideError, VERSION, random};

/// What a rider keeps during one request: where she is, and the seed of her key.
pub struct Rider<'a> {
    city: &'a City,
    mode: Mode,
    junction: u32,
    seed: Zeroizing<[u8; 32]>,
}

/// A driver who might be picked.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// Her seat.
    pub seat: u32,
    /// How far away she says she is.
    pub metres: f64,
    /// What her opening must agree with.
    pub claim: Vec<u8>,
}

/// What an answer gave.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pick {
    /// Nearest first, with ties in random order.
    pub candidates: Vec<Candidate>,
    /// The halves of each spoiled batch. Ask for an answer over each, and pick from those too. A
    /// spoiled batch of one seat is dropped, which ends the search but proves no guilt.
    pub retry: Vec<Vec<u32>>,
}

impl<'a> Rider<'a> {
    /// Starts a match from a junction, and gives the request to send.
    pub fn ask(
        city: &'a City,
        mode: Mode,
        junction: u32,
        rng: &mut impl CryptoRng,
    ) -> Result<(Self, Vec<u8>), RideError> {
        let zone = city.zone_of(junction)?;
        mode.check_zone(city, zone)?;
        let rider = Self { city, mode, junction, seed: random::seed(rng) };
        let mut request = request::header(city, mode, zone);
        if mode == Mode::Table {
            let key = table::Key::new(&rider.seed);
            key.write_table(&city.area(zone)?, &rider.table_values()?, &mut request);
        } else {
            bfv::ask(&rider.seed, &rider.vector(), rng, &mut request);
        }
        Ok((rider, request))
    }

    /// The state to save. It holds her junction and her key.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let header = Zeroizing::new(request::header(self.city, self.mode, self.junction));
        Zeroizing::new([&header[..], &*self.seed].concat())
    }

    /// Resumes from saved state.
    pub fn from_bytes(city: &'a City, bytes: &[u8]) -> Result<Self, RideError> {
        let mut reader = Reader::new("the rider's state", bytes);
        let (mode, junction) = request::read_header(city, &mut reader)?;
        city.cell_of(junction)?;
        let seed = Zeroizing::new(*reader.array()?);
        reader.finish()?;
        Ok(Self { city, mode, junction, seed })
    }

    /// Decrypts an answer. Replies that hold no distance are left out.
    pub fn pick(&self, answer: &[u8], rng: &mut impl CryptoRng) -> Result<Pick, RideError> {
        let mut reader = Reader::new("the answer", answer);
        reader.version(VERSION)?;
        if Mode::from_byte(reader.array()?)? != self.mode {
            return Err(RideError::Request("the answer is for another mode"));
        }
        let count = reader.u32()? as usize;
        within("the number of parts in an answer", count, 0, MAX_DRIVERS)?;
        let mut pick = match self.mode {
            Mode::Table => self.read_entries(reader, count)?,
            _ => self.read_batches(reader, count)?,
        };
        random::shuffle(&mut pick.candidates, &mut ChaCha20Rng::from_seed(*random::seed(rng)));
        pick.candidates.sort_by(|a, b| a.metres.total_cmp(&b.metres));
        Ok(pick)
    }

    /// Gives the picked driver's cell, if her reply was the honest one for it. This catches a made-up
    /// distance. Nothing shows that she really is in that cell.
    pub fn check_opening(&self, claim: &[u8], opening: &[u8]) -> Result<u32, RideError> {
        let mut reader = Reader::new("the opening", opening);
        reader.version(VERSION)?;
        let cell = reader.u32()?;
        let rho = (self.mode == Mode::Table).then(|| reader.scalar("the opening")).transpose()?;
        reader.finish()?;
        if !self.city.area(self.city.zone_of(self.junction)?)?.contains(&cell) {
            return Err(RideError::Opening);
        }
        let holds = if let Some(rho) = rho {
            let value = self.table_values()?[cell as usize];
            table::Key::new(&self.seed).opens(codec::array("the claim", claim)?, cell, value, &rho)
        } else {
            let squared = u32::from_le_bytes(*codec::array("the claim", claim)?);
            self.city.squared_units(cell, self.junction) == u64::from(squared)
        };
        if holds { Ok(cell) } else { Err(RideError::Opening) }
    }

    fn read_entries(&self, mut reader: Reader, count: usize) -> Result<Pick, RideError> {
        let (mut seats, mut entries) = (Vec::new(), Vec::new());
        for _ in 0..count {
            seats.push(reader.u32()?);
            entries.push(*reader.array()?);
        }
        reader.finish()?;
        check_order(&seats)?;
        let values = table::Key::new(&self.seed).decrypt(&entries);
        let candidates = (seats.into_iter().zip(entries).zip(values))
            .filter_map(|((seat, entry), value)| Some(self.candidate(seat, value?.into(), &entry)))
            .collect();
        Ok(Pick { candidates, retry: Vec::new() })
    }

    fn read_batches(&self, mut reader: Reader, count: usize) -> Result<Pick, RideError> {
        let dimensions = self.city.dimensions();
        let most = if self.mode == Mode::S1 { 1 } else { bfv::batch_size(dimensions) };
        let (mut batches, mut all_seats) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let size = reader.u32()? as usize;
            within("the number of drivers in a batch", size, 1, most)?;
            let seats: Vec<_> =
                reader.arrays(size)?.iter().map(|n| u32::from_le_bytes(*n)).collect();
            if bfv::batch_of(seats[0], dimensions) != bfv::batch_of(seats[size - 1], dimensions) {
                return Err(RideError::Encoding("a result names seats of two batches"));
            }
            all_seats.extend_from_slice(&seats);
            batches.push((seats, reader.array()?));
        }
        reader.finish()?;
        check_order(&all_seats)?;

        let decryptor = bfv::Decryptor::new(&self.seed, &self.vector());
        let mut pick = Pick::default();
        for (seats, result) in batches {
            if let Some(distances) = decryptor.distances(result, &seats)? {
                pick.candidates.extend(seats.iter().zip(distances).map(|(&seat, squared)| {
                    self.candidate(seat, f64::from(squared).sqrt(), &squared.to_le_bytes())
                }));
            } else if seats.len() > 1 {
                pick.retry.extend(seats.chunks(seats.len().div_ceil(2)).map(<[u32]>::to_vec));
            }
        }
        Ok(pick)
    }

    fn candidate(&self, seat: u32, units: f64, claim: &[u8]) -> Candidate {
        let metres = units * f64::from(self.city.settings().unit_metres);
        Candidate { seat, metres, claim: claim.to_vec() }
    }

    fn table_values(&self) -> Result<Zeroizing<Vec<u16>>, RideError> {
        let metres = Zeroizing::new(self.city.metres_to(self.junction)?);
        Ok(Zeroizing::new(self.city.table_values(&metres)))
    }

    fn vector(&self) -> Zeroizing<Vec<i64>> {
        Zeroizing::new(self.city.rider_vector(self.junction))
    }
}

fn check_order(seats: &[u32]) -> Result<(), RideError> {
    let rising = seats.is_sorted_by(|a, b| a < b);
    if rising { Ok(()) } else { Err(RideError::Encoding("the answer's seats are out of order")) }
}
