//! Bytes that are short, long, newer, or made for something else.

use blindtab_ride::map::{self, City};
use blindtab_ride::matching::{self, Combiner, Mode, Request, Rider};

use crate::world::Round;
use crate::{refused, rng};

/// The refusals of a message that is empty, cut short, too long, and of a newer version.
fn refusals(bytes: &[u8], read: impl Fn(&[u8]) -> &'static str) -> [&'static str; 4] {
    let (long, newer) = ([bytes, &[0]].concat(), [&[2], &bytes[1..]].concat());
    [&[][..], &bytes[..bytes.len() - 1], &long, &newer].map(read)
}

#[test]
fn every_message_of_a_match_is_checked_for_length_and_version() {
    let expected = ["bad_length", "bad_length", "bad_length", "unknown_version"];
    let city = map::generate(1);
    for mode in Mode::ALL {
        let round = Round::new(&city, mode, 40, &[300]);
        let (seat, request, rider) = (round.seats()[0], &round.request, &round.rider);
        let (reply, claim) = (&round.drivers[&seat].1, &round.pick(&[seat]).candidates[0].claim);
        let add = |bytes: &[u8]| Combiner::new(&city, request).unwrap().add(seat, bytes);
        for found in [
            refusals(request, |bytes| refused(Request::read(&city, bytes))),
            refusals(request, |bytes| refused(matching::reply(&city, bytes, 0, 0, &mut rng(1)))),
            refusals(&reply.bytes, |bytes| refused(add(bytes))),
            refusals(&round.answer(&[seat]), |bytes| refused(rider.pick(bytes, &mut rng(1)))),
            refusals(&reply.opening, |bytes| refused(rider.check_opening(claim, bytes))),
            refusals(&rider.to_bytes(), |bytes| refused(Rider::from_bytes(&city, bytes))),
        ] {
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn a_request_names_its_city_a_known_mode_a_zone_and_a_key() {
    let city = map::generate(1);
    let (_, request) = Rider::ask(&city, Mode::Table, 0, &mut rng(1)).unwrap();
    let changed = |range: std::ops::Range<usize>, byte| {
        let mut request = request.clone();
        request[range].fill(byte);
        refused(matching::reply(&city, &request, 0, 0, &mut rng(2)))
    };
    assert_eq!(refused(Request::read(&map::generate(2), &request)), "wrong_city");
    assert_eq!(changed(1..2, 4), "bad_encoding");
    assert_eq!(changed(34..38, 1), "bad_request");
    assert_eq!(changed(38..70, 0), "bad_encoding");
    assert_eq!(changed(38..70, 0xff), "bad_encoding");
}

#[test]
fn a_refused_reply_leaves_the_combiner_as_it_was() {
    let city = map::generate(1);
    let round = Round::new(&city, Mode::S3, 40, &[300]);
    let seat = round.seats()[0];
    let reply = &round.drivers[&seat].1.bytes;
    let mut over = reply.clone();
    over[100_000..].fill(0xff);

    let mut combiner = Combiner::new(&city, &round.request).unwrap();
    assert_eq!(refused(combiner.add(seat, &over)), "bad_encoding");
    combiner.add(seat, reply).unwrap();
    assert_eq!(refused(combiner.add(seat, reply)), "bad_request");
    assert_eq!(combiner.finish(&mut rng(7)), round.answer(&[seat]));
}

#[test]
fn neither_side_accepts_a_batch_without_its_empty_groups() {
    let city = map::generate(1);
    let round = Round::new(&city, Mode::S2, 40, &[300]);
    let reply = &round.drivers[&round.seats()[0]].1.bytes;
    let mut combiner = Combiner::new(&city, &round.request).unwrap();
    (0..2016).for_each(|seat| combiner.add(seat, reply).unwrap());
    assert_eq!(refused(combiner.add(2016, reply)), "bad_request");

    let result = &round.answer(&round.seats())[14..];
    let pick = |mode: u8, seats: &[u32]| {
        let numbers = [&[1, seats.len() as u32], seats].concat();
        let numbers: Vec<_> = numbers.into_iter().flat_map(u32::to_le_bytes).collect();
        refused(round.rider.pick(&[&[1, mode], &numbers[..], result].concat(), &mut rng(1)))
    };
    assert_eq!(pick(2, &(0..2017).collect::<Vec<_>>()), "bad_request");
    assert_eq!(pick(2, &[]), "bad_request");
    assert_eq!(pick(2, &[5, 5]), "bad_encoding");
    assert_eq!(pick(2, &[5, 2053]), "bad_encoding");
    assert_eq!(pick(3, &[5]), "bad_request");
}

#[test]
fn a_city_file_reads_back_and_says_why_it_does_not() {
    let city = map::generate(1).with_zones(&[0, 500], 1, 1).unwrap();
    let file = city.to_bytes();
    let again = City::from_bytes(&file).unwrap();
    assert_eq!((again.to_bytes(), *again.hash()), (file.clone(), blindtab_group::sha256(&file)));

    let message = |file: &[u8]| City::from_bytes(file).err().unwrap().to_string();
    assert!(message(b"id,lon,lat").contains("not a city file"));
    assert!(message(&file[..file.len() / 2]).contains("cut short"));
    assert!(message(&[&file[..14], &[2], &file[15..]].concat()).contains("format version 2"));
}

#[test]
fn no_city_file_with_a_good_checksum_can_cause_a_panic() {
    let small = crate::world::grid(3, 200, Default::default()).with_zones(&[0, 8], 1, 1).unwrap();
    let file = small.with_embedding(2, &mut rng(1)).unwrap().to_bytes();
    let mut outcomes = [0, 0];
    for (at, byte) in
        (15..file.len() - 32).flat_map(|at| [(at, 0), (at, 2), (at, 0x7f), (at, 0xff)])
    {
        let mut body = file[..file.len() - 32].to_vec();
        body[at] = byte;
        body.extend(blindtab_group::sha256(&body));
        let city = City::from_bytes(&body);
        outcomes[usize::from(city.is_ok())] += 1;
        let Ok(city) = city else { continue };
        assert_eq!(city.to_bytes(), body);
        city.table_values(&city.metres_to(0).unwrap());
        let _ = (city.route(0, 8), Mode::S2.check_zone(&city, 0), city.with_zones(&[0, 4], 1, 1));
    }
    assert!(outcomes[0] > 500 && outcomes[1] > 500, "{outcomes:?}");
}
