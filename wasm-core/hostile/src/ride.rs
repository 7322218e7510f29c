//! The city file, each message of a match, passes and the channel.

use blindtab_group::sha256;
use blindtab_ride::channel::{Accepted, Channel, Offered};
use blindtab_ride::map::{City, Graph, Position, Road, Settings};
use blindtab_ride::matching::{self, Combiner, Mode, Rider};
use blindtab_ride::pass::{self, Pending, Terms};
use blindtab_token::SecretKey;

use crate::{Target, honest, keep, rng};

pub fn targets() -> Vec<Target> {
    let city = keep(city());
    let file = city.to_bytes();
    // The checksum is made anew, as whoever sends a hostile file would.
    let mut targets = vec![Target::new("city", &file[..file.len() - 32], |input| {
        City::from_bytes(&[input, &sha256(input)].concat()).is_ok_and(|city| {
            let _ = (city.route(0, 8), city.near_zones(0), city.bounds());
            Rider::ask(&city, Mode::Table, 0, &mut rng()).is_ok()
        })
    })];
    targets.extend(["table", "s1", "s2", "s3"].into_iter().flat_map(|mode| a_match(city, mode)));
    targets.extend(passes());
    targets.extend(channel());
    targets
}

/// Three junctions by three.
fn city() -> City {
    let at = |n: u32| Position::from_degrees(f64::from(n % 3) / 500.0, f64::from(n / 3) / 500.0);
    let across = (0..9).filter(|n| n % 3 < 2).map(|n| (n, n + 1));
    let roads = (across.chain((0..6).map(|n| (n, n + 3))))
        .flat_map(|(a, b)| [(a, b), (b, a)].map(|(from, to)| Road { from, to, metres: 222 }));
    let graph = honest(Graph::new((0..9).map(|n| honest(at(n))).collect(), roads.collect()));
    let settings =
        Settings { name: "Grid".into(), credit: String::new(), cell_metres: 100, unit_metres: 50 };
    honest(honest(City::new(graph, settings)).with_embedding(4, &mut rng()))
}

fn a_match(city: &'static City, name: &str) -> Vec<Target> {
    let (mode, draws) = (honest(name.parse()), &mut rng());
    let (rider, request) = honest(Rider::ask(city, mode, 0, draws));
    let (rider, request) = (keep(rider), keep(request));
    let seat = honest(matching::assign_seats(city, mode, 1, draws))[0];
    let reply = honest(matching::reply(city, request, seat, honest(city.cell_of(4)), draws));
    let combine = move |request: &[u8], reply: &[u8]| {
        let mut combiner = Combiner::new(city, request).ok()?;
        combiner.add(seat, reply).ok()?;
        Some(combiner.finish(&mut rng()))
    };
    let (replied, answer) = (keep(reply.bytes.to_vec()), combine(request, &reply.bytes));
    let answer = keep(answer.expect("an honest reply is combined"));
    let claim = honest(rider.pick(answer, draws)).candidates.remove(0).claim;
    let name = |message| format!("{name}-{message}");

    vec![
        Target::new(&name("request"), request, move |input| {
            let _ = combine(input, replied);
            matching::reply(city, input, seat, 0, &mut rng()).is_ok()
        }),
        Target::new(&name("reply"), replied, move |input| combine(request, input).is_some()),
        Target::new(&name("answer"), answer, |input| rider.pick(input, &mut rng()).is_ok()),
        Target::new(&name("opening"), &reply.opening, move |input| {
            rider.check_opening(&claim, input).is_ok()
        }),
        Target::new(&name("secret"), &rider.to_bytes(), |input| {
            Rider::from_bytes(city, input).is_ok_and(|rider| rider.pick(answer, &mut rng()).is_ok())
        }),
    ]
}

fn passes() -> Vec<Target> {
    let draws = &mut rng();
    let key = keep(SecretKey::generate(draws));
    let terms = Terms { role: honest("rider".parse()), day: 20_000, band: 1 };
    let (pending, request) = honest(Pending::request(2, draws));
    let (state, response) =
        (keep(pending.to_bytes()), keep(honest(pass::issue(key, terms, &request, draws))));
    let issued = honest(pending.finish(key.public_key(), terms, response)).remove(0);
    let finishes = move |state: &[u8], response: &[u8]| {
        Pending::from_bytes(state)
            .is_ok_and(|pending| pending.finish(key.public_key(), terms, response).is_ok())
    };
    let holder = issued.key.public_key();

    vec![
        Target::new("pass-request", &request, move |input| {
            pass::issue(key, terms, input, &mut rng()).is_ok()
        }),
        Target::new("pass-response", response, move |input| finishes(state, input)).strict(),
        Target::new("pass-state", state, move |input| finishes(input, response)),
        Target::new("pass", &issued.token, move |input| pass::verify(key, terms, &holder, input))
            .strict(),
    ]
}

fn channel() -> Vec<Target> {
    let draws = &mut rng();
    let (offered, commitment) = Offered::new(draws);
    let (accepted, driver_key) = honest(Accepted::new(&commitment, draws));
    let (offer, acceptance) = (offered.to_bytes(), accepted.to_bytes());
    let (rider, rider_key) = honest(offered.reveal(&driver_key, b"ride"));
    let driver = honest(accepted.confirm(&rider_key, b"ride"));
    let sealed = keep(honest(rider.seal(0, b"at the corner", draws)));

    vec![
        Target::new("driver-key", &driver_key, move |input| {
            honest(Offered::from_bytes(&offer)).reveal(input, b"ride").is_ok()
        }),
        Target::new("rider-key", &rider_key, move |input| {
            honest(Accepted::from_bytes(&acceptance)).confirm(input, b"ride").is_ok()
        })
        .strict(),
        Target::new("channel", &driver.to_bytes(), |input| {
            let _ = (Offered::from_bytes(input), Accepted::from_bytes(input));
            Channel::from_bytes(input).is_ok_and(|channel| channel.open(0, sealed).is_ok())
        }),
        Target::new("message", sealed, move |input| driver.open(0, input).is_ok()).strict(),
    ]
}
