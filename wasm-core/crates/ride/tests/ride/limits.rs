//! Each stated limit refuses the first value beyond it.

use blindtab_ride::channel::{Accepted, MAX_MESSAGE_BYTES, Offered};
use blindtab_ride::map::{self, City, MAX_FILE_BYTES, Settings};
use blindtab_ride::matching::{self, Combiner, MAX_DRIVERS, Mode, Rider};

use crate::world::{Round, graph, grid};
use crate::{refused, rng};

#[test]
fn no_party_takes_more_drivers_than_a_request_may_have() {
    let city = map::generate(1);
    let seats = matching::assign_seats(&city, Mode::Table, MAX_DRIVERS + 1, &mut rng(1));
    assert_eq!(refused(seats), "bad_request");

    let round = Round::new(&city, Mode::Table, 0, &[]);
    let mut combiner = Combiner::new(&city, &round.request).unwrap();
    let most = MAX_DRIVERS as u32;
    (0..most).for_each(|seat| combiner.add(seat, &[1; 65]).unwrap());
    assert_eq!(refused(combiner.add(most, &[1; 65])), "bad_request");

    let answer = [&[1, 0][..], &(most + 1).to_le_bytes()].concat();
    assert_eq!(refused(round.rider.pick(&answer, &mut rng(1))), "bad_request");
}

#[test]
fn a_table_of_too_many_cells_is_refused() {
    let place = |n: u32| (f64::from(n % 257 * 300), f64::from(n / 257 * 300));
    let points: Vec<_> = (0..=65_536).map(place).collect();
    let city = City::new(graph(&points, &[]), Settings::default()).unwrap();
    assert_eq!(refused(Mode::Table.check_zone(&city, 0)), "zone_too_wide");
}

#[test]
fn a_public_key_and_a_saved_junction_must_be_in_range() {
    let city = map::generate(1);
    let (rider, mut request) = Rider::ask(&city, Mode::S2, 0, &mut rng(1)).unwrap();
    request[100..200].fill(0xff);
    assert_eq!(refused(Combiner::new(&city, &request)), "bad_encoding");

    let mut state = rider.to_bytes();
    state[34..38].fill(0xff);
    assert_eq!(refused(Rider::from_bytes(&city, &state)), "bad_request");
}

#[test]
fn a_long_message_is_refused_before_it_is_decrypted() {
    let (offered, commitment) = Offered::new(&mut rng(1));
    let (_, key) = Accepted::new(&commitment, &mut rng(2)).unwrap();
    let (channel, _) = offered.reveal(&key, b"ride").unwrap();
    let error = channel.open(0, &vec![1; 2 * MAX_MESSAGE_BYTES]).unwrap_err();
    assert_eq!(error.to_string(), "the message is too long");
}

#[test]
fn a_city_file_is_bounded_in_size_dimensions_and_coordinates() {
    let message = |file: &[u8]| City::from_bytes(file).err().unwrap().to_string();
    assert!(message(&vec![0; MAX_FILE_BYTES + 1]).contains("size in bytes"));

    let file = grid(3, 200, Settings::default()).with_embedding(2, &mut rng(1)).unwrap().to_bytes();
    let changed = |at: usize, value: u32| {
        let mut body = file[..file.len() - 32].to_vec();
        body[at..at + 4].copy_from_slice(&value.to_le_bytes());
        body.extend(blindtab_group::sha256(&body));
        message(&body)
    };
    assert!(changed(39, 17).contains("the number of dimensions is 17"));
    // The cell of the first junction, after 9 positions and 24 roads.
    assert!(changed(43 + 9 * 8 + 24 * 12, 1).contains("not numbered in order"));
    assert!(changed(file.len() - 36, 1 << 30).contains("embedding is out of range"));
}
