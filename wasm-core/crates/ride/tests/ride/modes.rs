//! Every mode equals the plaintext answer.

use std::collections::BTreeSet;

use blindtab_ride::map::{self, City, Settings};
use blindtab_ride::matching::{self, EMPTY_GROUPS, Mode, Request, Rider, SLOTS};

use crate::world::{Round, by_seat, fleet, graph, grid};
use crate::{is_full, refused, rng};

fn check(round: &Round) {
    let pick = round.pick(&round.seats());
    assert_eq!(by_seat(&pick.candidates), round.expected(), "{:?}", round.mode);
    assert!(pick.retry.is_empty());
    assert!(pick.candidates.is_sorted_by(|a, b| a.metres <= b.metres));
    for found in pick.candidates.iter().take(3) {
        let (cell, reply) = &round.drivers[&found.seat];
        assert_eq!(round.rider.check_opening(&found.claim, &reply.opening), Ok(*cell));
    }
}

#[test]
fn each_mode_matches_no_driver_one_and_several() {
    let city = map::generate(1);
    for mode in Mode::ALL {
        for count in [0, 1, 9] {
            check(&Round::new(&city, mode, 40, &fleet(&city, count)));
        }
    }
}

#[test]
fn a_full_batch_is_one_result_and_one_more_driver_makes_two() {
    // Sixteen dimensions make a batch of 224. The full size, with two, is 2,016.
    let plain = grid(6, 200, Settings::default());
    let city = if is_full() { plain } else { plain.with_embedding(16, &mut rng(1)).unwrap() };
    let batch = SLOTS / city.dimensions() - EMPTY_GROUPS;
    for mode in Mode::ALL.into_iter().filter(|&mode| is_full() || mode != Mode::S1) {
        for (count, results) in [(batch, 1), (batch + 1, 2)] {
            let round = Round::new(&city, mode, 7, &fleet(&city, count));
            check(&round);
            if matches!(mode, Mode::S2 | Mode::S3) {
                assert_eq!(round.answer(&round.seats())[2..6], u32::to_le_bytes(results));
            }
        }
    }
}

#[test]
fn the_corners_of_the_widest_zone_do_not_wrap() {
    // 718 units a side: the diagonal's square is 1,031,048, just under the modulus.
    let city = grid(2, 718 * 25, Settings::default());
    assert_eq!(city.squared_units(3, 0), 1_031_048);
    for mode in Mode::ALL {
        for corner in 0..4 {
            check(&Round::new(&city, mode, corner, &[0, 1, 2, 3]));
        }
    }
}

#[test]
fn a_zone_one_unit_wider_is_refused_with_a_unit_that_fits() {
    let city = grid(2, 719 * 25, Settings::default());
    for mode in [Mode::S1, Mode::S2, Mode::S3] {
        let error = Rider::ask(&city, mode, 0, &mut rng(1)).err().unwrap().to_string();
        assert!(error.contains("too wide for the modulus: it spans 25420 m"), "{error}");
        assert!(error.contains("use a unit of 26 m"), "{error}");
    }
    let coarser = grid(2, 719 * 25, Settings { unit_metres: 26, ..Settings::default() });
    check(&Round::new(&coarser, Mode::S2, 0, &[3]));
    check(&Round::new(&city, Mode::Table, 0, &[3]));
}

#[test]
fn a_zone_is_judged_by_its_places_and_not_by_the_box_around_them() {
    let diamond = [(0.0, 12e3), (24e3, 12e3), (12e3, 0.0), (12e3, 24e3)];
    let city = City::new(graph(&diamond, &[]), Settings::default()).unwrap();
    check(&Round::new(&city, Mode::S2, 0, &[0, 1, 2, 3]));
}

#[test]
fn table_goes_by_road_and_bfv_by_straight_line() {
    // 1 is just across a river, 2 is further off on the rider's bank, and 3 has no way out.
    let points = [(0.0, 0.0), (600.0, 0.0), (0.0, 1000.0), (0.0, 2000.0)];
    let roads = [(1, 0, 5000), (0, 1, 600), (2, 0, 1010), (0, 3, 2000)];
    let city = City::new(graph(&points, &roads), Settings::default()).unwrap();
    let metres = |mode| {
        let round = Round::new(&city, mode, 0, &[1, 2, 3]);
        let found = round.pick(&round.seats()).candidates.into_iter();
        found.map(|found| (round.drivers[&found.seat].0, found.metres)).collect::<Vec<_>>()
    };
    assert_eq!(metres(Mode::Table), [(2, 1000.0), (1, 5000.0)]);
    assert_eq!(metres(Mode::S3), [(1, 600.0), (2, 1000.0), (3, 2000.0)]);
}

#[test]
fn ties_fall_at_random() {
    let city = map::generate(1);
    let round = Round::new(&city, Mode::Table, 0, &[9, 9, 9]);
    let answer = round.answer(&round.seats());
    let first = |seed| round.rider.pick(&answer, &mut rng(seed)).unwrap().candidates[0].seat;
    assert_eq!((0..20).map(first).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn seats_are_distinct_and_leave_other_groups_empty_each_time() {
    let city = map::generate(1);
    let empty = |seed| {
        let seats = matching::assign_seats(&city, Mode::S3, 2016, &mut rng(seed)).unwrap();
        let taken: BTreeSet<_> = seats.into_iter().collect();
        (0..2048).filter(|seat| !taken.contains(seat)).collect::<Vec<_>>()
    };
    assert_eq!(empty(1).len(), EMPTY_GROUPS);
    assert_ne!(empty(1), empty(2));
}

#[test]
fn a_request_covers_its_zone_and_the_neighbours_alone() {
    let all: Vec<_> = (0..400).collect();
    let city = grid(20, 125, Settings::default()).with_zones(&all, 16, 1).unwrap();
    let area = city.area(city.zone_of(0).unwrap()).unwrap();
    let (inside, outside): (Vec<_>, Vec<_>) =
        all.iter().partition(|&&junction| area.contains(&city.cell_of(junction).unwrap()));
    let neighbour = *inside.iter().find(|&&at| city.zone_of(at) != city.zone_of(0)).unwrap();
    for mode in Mode::ALL {
        let round = Round::new(&city, mode, 0, &[1, neighbour]);
        check(&round);
        let far = city.cell_of(outside[0]).unwrap();
        assert_eq!(
            refused(matching::reply(&city, &round.request, 0, far, &mut rng(1))),
            "bad_request"
        );
        assert_eq!(Request::length(&city, mode, 0), Ok(round.request.len()));
    }
    assert_eq!(Request::length(&city, Mode::Table, 0), Ok(70 + 64 * area.len()));
}

#[test]
fn a_driver_needs_only_the_start_of_a_bfv_request() {
    let city = map::generate(1);
    let (_, request) = Rider::ask(&city, Mode::S2, 0, &mut rng(1)).unwrap();
    let start = &request[..Request::read(&city, &request).unwrap().driver_bytes()];
    let reply = |request| matching::reply(&city, request, 5, 3, &mut rng(2)).unwrap().bytes;
    assert!(start.len() < request.len() * 6 / 10);
    assert_eq!(reply(start), reply(&request));
}
