//! The shipped code, from bytes to bytes.

use std::collections::BTreeMap;

use blindtab_ride::map::City;
use blindtab_ride::matching::{self, Combiner, Mode, Request, Rider};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

use crate::{Cost, RIDER, Result, TURN, charge};

pub fn run(city: &City, mode: Mode, cells: &[u32]) -> Result<Cost> {
    let (rng, mut cost) = (&mut ChaCha20Rng::seed_from_u64(1), Cost::default());
    let (rider, request) = charge(&mut cost.ask_ms, || Ok(Rider::ask(city, mode, RIDER, rng)?))?;
    let (offer, seats) = charge(&mut cost.server_ms, || {
        let offer = &request[..Request::read(city, &request)?.driver_bytes()];
        Ok((offer, matching::assign_seats(city, mode, cells.len(), rng)?))
    })?;
    let drivers: Vec<_> = seats.into_iter().zip(cells.iter().copied()).collect();

    // S1's answer has a result for each driver, so it is sent in parts.
    let mut found = BTreeMap::new();
    for part in drivers.chunks(if mode == Mode::S1 { TURN } else { drivers.len() }) {
        let mut combiner = charge(&mut cost.server_ms, || Ok(Combiner::new(city, &request)?))?;
        for turn in part.chunks(TURN) {
            let replies: Vec<_> = charge(&mut cost.drivers_ms, || {
                let reply =
                    |&(seat, cell)| Ok((seat, matching::reply(city, offer, seat, cell, rng)?));
                turn.iter().map(reply).collect()
            })?;
            charge(&mut cost.server_ms, || {
                Ok(replies
                    .iter()
                    .try_for_each(|(seat, reply)| combiner.add(*seat, &reply.bytes))?)
            })?;
            cost.driver_up = replies[0].1.bytes.len();
        }
        let answer = charge(&mut cost.server_ms, || Ok(combiner.finish(rng)))?;
        let pick = charge(&mut cost.pick_ms, || Ok(rider.pick(&answer, rng)?))?;
        found.extend(pick.candidates.into_iter().map(|found| (found.seat, found.metres)));
        cost.rider_down += answer.len();
    }

    let values = city.table_values(&city.metres_to(RIDER)?);
    for (seat, cell) in drivers {
        let units = match mode {
            Mode::Table => f64::from(values[cell as usize]),
            _ => (city.squared_units(cell, RIDER) as f64).sqrt(),
        };
        assert_eq!(found[&seat], units * f64::from(city.settings().unit_metres));
    }
    Ok(Cost { rider_up: request.len(), driver_down: offer.len(), ..cost })
}
