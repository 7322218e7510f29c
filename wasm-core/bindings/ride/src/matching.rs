//! The match. A mode is `table`, `s1`, `s2` or `s3`; a seat is a driver's number in one request.

use blindtab_bridge::{Result, Uint8Array, Uint32Array, bytes, coded, export, refusal, rng, words};
use blindtab_ride::matching::{self, Mode, Request, Rider};

use crate::city::City;

/// The rider saves the secret and sends the request.
#[export(object)]
#[allow(missing_docs)]
pub struct Asked {
    pub secret: Uint8Array,
    pub request: Uint8Array,
}

/// All that the operator can read in a request.
#[export(object)]
#[allow(missing_docs)]
pub struct RequestInfo {
    pub mode: String,
    pub zone: u32,
    /// Drivers need only this much of the request's start.
    pub driver_bytes: u32,
}

/// The driver sends the reply. She shows the opening only to a rider who picks her.
#[export(object)]
#[allow(missing_docs)]
pub struct Replied {
    pub reply: Uint8Array,
    pub opening: Uint8Array,
}

/// A driver who might be picked. Her opening must agree with the claim.
#[export(object)]
#[allow(missing_docs)]
pub struct Candidate {
    pub seat: u32,
    pub metres: f64,
    pub claim: Uint8Array,
}

/// Half of a batch that a bad reply spoiled.
#[export(object)]
#[allow(missing_docs)]
pub struct Half {
    pub seats: Uint32Array,
}

/// What an answer gave.
#[export(object)]
pub struct Picked {
    /// Nearest first, with ties in random order.
    pub candidates: Vec<Candidate>,
    /// Ask for an answer over each of these, and pick from those too.
    pub retry: Vec<Half>,
}

/// Rider: starts a match from a junction.
#[export]
pub fn ask(city: &City, mode: String, junction: u32) -> Result<Asked> {
    let (rider, request) =
        Rider::ask(&city.map, parse(&mode)?, junction, &mut rng()).map_err(coded)?;
    Ok(Asked { secret: bytes(rider.to_bytes()), request: bytes(request) })
}

/// Operator: checks a request's version, city, zone and length.
#[export]
pub fn read_request(city: &City, request: &[u8]) -> Result<RequestInfo> {
    let request = Request::read(&city.map, request).map_err(coded)?;
    let driver_bytes = request.driver_bytes() as u32;
    Ok(RequestInfo { mode: request.mode.name().into(), zone: request.zone, driver_bytes })
}

/// The length of every request from a zone.
#[export]
pub fn request_bytes(city: &City, mode: String, zone: u32) -> Result<u32> {
    Ok(Request::length(&city.map, parse(&mode)?, zone).map_err(coded)? as u32)
}

/// The length of every reply.
#[export]
pub fn reply_bytes(mode: String) -> Result<u32> {
    Ok(parse(&mode)?.reply_bytes() as u32)
}

/// Operator: a random seat for each driver who is offered a request. Tell each only her own.
#[export]
pub fn assign_seats(city: &City, mode: String, count: u32) -> Result<Uint32Array> {
    let seats = matching::assign_seats(&city.map, parse(&mode)?, count as usize, &mut rng());
    Ok(words(&seats.map_err(coded)?))
}

/// Driver: encrypts her cell.
#[export]
pub fn reply(city: &City, request: &[u8], seat: u32, cell: u32) -> Result<Replied> {
    let reply = matching::reply(&city.map, request, seat, cell, &mut rng()).map_err(coded)?;
    Ok(Replied { reply: bytes(reply.bytes), opening: bytes(reply.opening) })
}

/// Operator: makes one answer from a request's replies.
#[export]
pub struct Combiner {
    open: Option<matching::Combiner>,
}

#[export]
impl Combiner {
    /// Starts on a whole request.
    pub fn new(city: &City, request: &[u8]) -> Result<Self> {
        Ok(Self { open: Some(matching::Combiner::new(&city.map, request).map_err(coded)?) })
    }

    /// Throws on a malformed reply, which then changes nothing.
    pub fn add(&mut self, seat: u32, reply: &[u8]) -> Result<()> {
        self.open.as_mut().ok_or_else(finished)?.add(seat, reply).map_err(coded)
    }

    /// The answer. The combiner takes no more after this.
    pub fn finish(&mut self) -> Result<Uint8Array> {
        Ok(bytes(self.open.take().ok_or_else(finished)?.finish(&mut rng())))
    }
}

/// Rider: decrypts an answer.
#[export]
pub fn pick(city: &City, secret: &[u8], answer: &[u8]) -> Result<Picked> {
    let rider = Rider::from_bytes(&city.map, secret).map_err(coded)?;
    let pick = rider.pick(answer, &mut rng()).map_err(coded)?;
    let candidates = (pick.candidates.into_iter())
        .map(|found| Candidate {
            seat: found.seat,
            metres: found.metres,
            claim: bytes(found.claim),
        })
        .collect();
    let retry = pick.retry.iter().map(|seats| Half { seats: words(seats) }).collect();
    Ok(Picked { candidates, retry })
}

/// Rider: the picked driver's cell. Throws `bad_opening` if it does not give her reply.
#[export]
pub fn check_opening(city: &City, secret: &[u8], claim: &[u8], opening: &[u8]) -> Result<u32> {
    let rider = Rider::from_bytes(&city.map, secret).map_err(coded)?;
    rider.check_opening(claim, opening).map_err(coded)
}

fn parse(mode: &str) -> Result<Mode> {
    mode.parse().map_err(coded)
}

fn finished() -> blindtab_bridge::Failure {
    refusal("bad_request", "this combiner has already given its answer".into())
}
