//! Routes, cells, zones and the embedding.

use blindtab_ride::map::{self, City, Graph, Position, Road, Settings, quality};

use crate::world::{at, graph, grid};
use crate::{refused, rng};

fn city(points: &[(f64, f64)], roads: &[(u32, u32, u32)]) -> City {
    City::new(graph(points, roads), Settings::default()).unwrap()
}

#[test]
fn routes_agree_with_bellman_ford() {
    let city = map::generate(1);
    let (roads, count) = (city.graph().roads(), city.junction_cells().len());
    let mut metres = vec![u32::MAX / 2; count];
    metres[77] = 0;
    for road in roads.iter().cycle().take(count * roads.len()) {
        let (from, to) = (road.from as usize, road.to as usize);
        metres[from] = metres[from].min(metres[to] + road.metres);
    }
    assert_eq!(city.metres_to(77).unwrap(), metres);

    for from in [0, 77, 300, count as u32 - 1] {
        let route = city.route(from, 77).unwrap();
        let length = |step: &[u32]| roads.iter().find(|r| [r.from, r.to] == step).unwrap().metres;
        assert_eq!((route.junctions[0], route.junctions.last()), (from, Some(&77)));
        assert_eq!(route.junctions.windows(2).map(length).sum::<u32>(), metres[from as usize]);
        assert_eq!(route.metres, metres[from as usize]);
    }
}

#[test]
fn a_one_way_road_has_no_route_back() {
    let city = city(&[(0.0, 0.0), (900.0, 0.0)], &[(0, 1, 900)]);
    assert_eq!(city.route(0, 1).unwrap().metres, 900);
    assert_eq!(refused(city.route(1, 0)), "no_route");
    assert_eq!(refused(city.route(0, 2)), "bad_request");
}

#[test]
fn the_largest_part_keeps_what_a_car_can_reach_and_leave() {
    let points: Vec<_> = (0..7).map(|n| (f64::from(n) * 100.0, 0.0)).collect();
    let roads = [(0, 1), (1, 0), (1, 2), (2, 4), (4, 5), (5, 2), (5, 6)].map(|(a, b)| (a, b, 9));
    let part = graph(&points, &roads).largest_connected_part().unwrap();
    assert_eq!(part.positions(), [200.0, 400.0, 500.0].map(|east| at(east, 0.0)));
    assert_eq!(
        part.roads(),
        [(0, 1), (1, 2), (2, 0)].map(|(from, to)| Road { from, to, metres: 9 })
    );
}

#[test]
fn a_position_goes_to_a_junction_or_is_off_the_map() {
    let city = city(&[(0.0, 0.0), (4000.0, 0.0)], &[(0, 1, 4000)]);
    let junction = |east, north| city.locate(at(east, north)).map(|found| found.0);
    assert_eq!(junction(-499.0, 0.0), Ok(0));
    assert_eq!(junction(2100.0, 499.0), Ok(1));
    assert_eq!(refused(junction(-501.0, 0.0)), "off_map");
    assert_eq!(refused(junction(2100.0, 501.0)), "off_map");
    assert_eq!(refused(Position::from_degrees(f64::NAN, 0.0)), "bad_request");
    assert_eq!(refused(Position::from_degrees(0.0, 90.1)), "bad_request");
}

#[test]
fn a_broken_graph_is_refused() {
    let road = Road { from: 0, to: 1, metres: 5 };
    assert_eq!(refused(Graph::new(vec![at(0.0, 0.0)], vec![road])), "bad_request");
    assert_eq!(refused(Graph::new(vec![], vec![])), "bad_request");
    let stray = graph(&[(0.0, 0.0), (5e6, 0.0)], &[]);
    assert_eq!(refused(City::new(stray, Settings::default())), "bad_city");
}

#[test]
fn a_lone_junction_joins_a_cell_along_a_road_and_not_across_a_river() {
    // 2 is nearer to 3 and 4 on the map, but its road leads to 1. 5 is far from everything.
    let east = [0.0, 100.0, 450.0, 520.0, 600.0, 3000.0].map(|east| (east, 0.0));
    let city = city(&east, &[(0, 1, 100), (1, 2, 350), (3, 4, 80), (4, 5, 2400)]);
    assert_eq!(city.junction_cells(), [0, 0, 0, 1, 1, 2]);
}

#[test]
fn a_grid_of_lone_junctions_forms_small_cells() {
    let city = grid(9, 300, Settings::default());
    for cell in 0..city.cell_count() as u32 {
        let size = city.junction_cells().iter().filter(|&&own| own == cell).count();
        assert!((2..=4).contains(&size), "{size}");
    }
}

#[test]
fn a_table_value_is_the_rounded_mean_over_the_cell() {
    let east = [0.0, 10.0, 1000.0, 1100.0, 1200.0, 9000.0, 20_000.0].map(|east| (east, 0.0));
    let city = city(&east, &[(1, 0, 30), (2, 0, 1000), (3, 2, 130), (5, 0, 90_000)]);
    // (0 + 30) / 2, (1000 + 1130) / 2 without junction 4, the cap, and no road.
    assert_eq!(city.table_values(&city.metres_to(0).unwrap()), [1, 43, 1023, 1024]);
}

#[test]
fn every_zone_has_enough_rides_and_neighbours_are_mutual() {
    let plain = map::generate(1);
    let pickups: Vec<_> = (0..3000).map(|n| n * n % 401).collect();
    let city = plain.with_zones(&pickups, 150, 1).unwrap();
    assert!((8..=20).contains(&city.zone_count()), "{}", city.zone_count());
    for zone in 0..city.zone_count() as u32 {
        assert!(pickups.iter().filter(|&&at| city.zone_of(at) == Ok(zone)).count() >= 150);
    }
    for road in city.graph().roads() {
        let [from, to] = [road.from, road.to].map(|at| city.zone_of(at).unwrap());
        assert!(city.near_zones(from).unwrap().contains(&to));
        assert!(city.near_zones(to).unwrap().contains(&from));
    }
    assert_eq!(plain.with_zones(&pickups, 3000, 1).unwrap().zone_count(), 1);
    assert_eq!(refused(plain.with_zones(&pickups, 3001, 1)), "bad_request");
}

#[test]
fn a_busy_cell_is_not_a_zone_by_itself() {
    let (plain, all) = (map::generate(1), (0..536).collect::<Vec<_>>());
    assert_eq!(plain.with_zones(&all, 1, 1).unwrap().zone_count(), plain.cell_count());
    assert_eq!(plain.with_zones(&all, 1, 1000).unwrap().zone_count(), 1);
    let city = plain.with_zones(&all, 1, 4).unwrap();
    let size = |zone| city.cell_zones().iter().filter(|&&own| own == zone).count();
    assert_eq!((0..city.zone_count() as u32).map(size).min(), Some(4));
}

#[test]
fn an_island_with_too_few_rides_joins_the_nearest_zone() {
    let city = city(&[(0.0, 0.0), (5000.0, 0.0), (6000.0, 0.0)], &[]);
    assert_eq!(city.with_zones(&[0, 0, 1, 1, 2], 2, 1).unwrap().cell_zones(), [0, 1, 1]);
}

#[test]
fn quality_counts_extra_road_and_splits_ties() {
    // From 1 the line is short and the road long. 2 and 3 share a cell, 100 m apart by road.
    let points = [(0.0, 0.0), (600.0, 0.0), (0.0, 1010.0), (0.0, 1110.0)];
    let city = city(&points, &[(1, 0, 5000), (2, 0, 1010), (3, 2, 100)]);
    let found = quality::measure(&city, (&[0], &[1, 2, 3]), (3000, 2), &mut rng(1)).unwrap();
    assert_eq!(
        (found.exact_line.extra_metres.round(), found.exact_line.close_share),
        (3990.0, 0.0)
    );
    assert_eq!(found.bfv, found.exact_line);
    assert!((found.table.extra_metres - 50.0).abs() < 4.0 && found.table.close_share > 0.999);
}

#[test]
fn the_embedding_brings_bfv_nearer_to_the_best_driver() {
    let plain = map::generate(1);
    let all: Vec<_> = (0..plain.junction_cells().len() as u32).collect();
    let extra = |city: &City| {
        quality::measure(city, (&all, &all), (10, 1000), &mut rng(1)).unwrap().bfv.extra_metres
    };
    let (before, after) = (extra(&plain), extra(&plain.with_embedding(8, &mut rng(2)).unwrap()));
    assert!(after < 0.6 * before, "{before} m before, {after} m after");
}
