//! Riders who try to locate drivers from the distances that they decrypt.
//!
//! "Without cells" is a city whose cells are so small that each holds one junction, as in the paper.

use blindtab_ride::map::{self, City, Settings};
use blindtab_ride::matching::{self, Mode, Rider};
use fhe::bfv::{Ciphertext, Encoding, SecretKey};
use fhe_math::rq::traits::TryConvertFrom;
use fhe_math::rq::{Poly, Representation};
use fhe_traits::{FheDecoder, FheDecrypter};
use rand_chacha_fhe::rand_core::SeedableRng;

use crate::rng;
use crate::world::{Round, fleet};

fn city(cell_metres: u32) -> City {
    let settings = Settings { cell_metres, unit_metres: 4, ..Settings::default() };
    City::new(map::generate(1).graph().clone(), settings).unwrap()
}

/// For each driver: her cell, and every junction that agrees with what these riders decrypted.
fn suspects(city: &City, riders: &[u32], drivers: &[u32]) -> Vec<(u32, Vec<u32>)> {
    let mut seen = vec![Vec::new(); city.cell_count()];
    for &rider in riders {
        let round = Round::new(city, Mode::S2, rider, drivers);
        for found in round.pick(&round.seats()).candidates {
            let squared = u32::from_le_bytes(found.claim.try_into().unwrap());
            seen[round.drivers[&found.seat].0 as usize].push((rider, u64::from(squared)));
        }
    }
    let cells = city.junction_cells();
    (drivers.iter().map(|&driver| cells[driver as usize]))
        .map(|cell| {
            let agrees = |junction: &u32| {
                let gives = |&(rider, squared): &(u32, u64)| {
                    city.squared_units(cells[*junction as usize], rider) == squared
                };
                seen[cell as usize].iter().all(gives)
            };
            (cell, (0..cells.len() as u32).filter(agrees).collect())
        })
        .collect()
}

fn located(city: &City, riders: &[u32], drivers: &[u32]) -> usize {
    let suspects = suspects(city, riders, drivers);
    suspects.iter().zip(drivers).filter(|((_, suspects), driver)| *suspects == [**driver]).count()
}

#[test]
fn one_distance_and_the_map_locate_most_drivers_without_cells_and_none_with() {
    let (exact, celled) = (city(10), city(250));
    let drivers = fleet(&exact, 30);
    assert_eq!(exact.cell_count(), exact.junction_cells().len());
    assert!(located(&exact, &[260], &drivers) > 25);
    assert_eq!(located(&celled, &[260], &drivers), 0);
}

#[test]
fn triangulation_locates_every_driver_without_cells_and_only_her_cell_with() {
    let (exact, celled) = (city(10), city(250));
    let (riders, drivers) = ([0, 24, 520], fleet(&exact, 20));
    assert_eq!(located(&exact, &riders, &drivers), drivers.len());
    for (cell, suspects) in suspects(&celled, &riders, &drivers) {
        let members = (0..).zip(celled.junction_cells()).filter(|(_, own)| **own == cell);
        assert_eq!(suspects, members.map(|(junction, _)| junction).collect::<Vec<u32>>());
        assert!(suspects.len() > 1);
    }
}

#[test]
fn two_positions_in_one_cell_give_equal_bytes_from_equal_randomness() {
    let city = map::generate(1);
    let cell_at = |junction: usize| {
        let (nearest, _) = city.locate(city.graph().positions()[junction]).unwrap();
        city.cell_of(nearest).unwrap()
    };
    let cells = city.junction_cells();
    let [same, other] = [true, false].map(|same| (1..).find(|&at| (cells[at] == cells[0]) == same));
    for mode in Mode::ALL {
        let (_, request) = Rider::ask(&city, mode, 300, &mut rng(1)).unwrap();
        let reply = |junction, seed| {
            matching::reply(&city, &request, 9, cell_at(junction), &mut rng(seed)).unwrap().bytes
        };
        assert_eq!(reply(0, 2), reply(same.unwrap(), 2));
        assert_ne!(reply(0, 2), reply(other.unwrap(), 2));
        assert_ne!(reply(0, 2), reply(0, 3));
    }
}

#[test]
fn a_table_reply_shares_no_point_with_the_table() {
    let city = map::generate(1);
    let round = Round::new(&city, Mode::Table, 40, &[300]);
    let table = round.request[38..].as_chunks::<32>().0;
    let reply = &round.drivers[&round.seats()[0]].1.bytes;
    assert!(reply[1..].as_chunks().0.iter().all(|point| !table.contains(point)));
    let distinct: std::collections::BTreeSet<_> = table.iter().collect();
    assert_eq!(distinct.len(), table.len());
}

#[test]
fn a_result_gives_each_sum_and_not_the_squares_in_it() {
    let (city, parameters) = (map::generate(1), matching::parameters());
    let round = Round::new(&city, Mode::S2, 40, &[300]);
    let seat = round.seats()[0];
    let seed = round.rider.to_bytes()[38..].try_into().unwrap();
    let key = SecretKey::random(parameters, &mut rand_chacha_fhe::ChaCha20Rng::from_seed(seed));
    let context = parameters.context_at_level(1).unwrap();
    let polys = (round.answer(&[seat])[14..].chunks(4096 * 54 / 8))
        .map(|bytes| context.moduli_operators()[0].deserialize_vec(bytes))
        .map(|values| Poly::try_convert_from(values, context, false, Representation::Ntt).unwrap())
        .collect();
    let plain = key.try_decrypt(&Ciphertext::new(polys, parameters).unwrap()).unwrap();
    let slots = Vec::<u64>::try_decode(&plain, Encoding::simd_at_level(1)).unwrap();

    let group = &slots[2 * seat as usize..][..2];
    let squared = city.squared_units(city.cell_of(300).unwrap(), 40);
    assert_eq!((group[0] + group[1]) % matching::PLAIN_MODULUS, squared);
    assert!(group[0] + group[1] > squared, "the slots are the bare squares");
}
