//! The driver's step.

use rand_core::CryptoRng;
use zeroize::Zeroizing;

use super::{Mode, Request, bfv, table};
use crate::map::City;
use crate::{RideError, VERSION};

/// A driver's answer to one request.
pub struct Reply {
    /// For the operator.
    pub bytes: Vec<u8>,
    /// For the rider alone, if she picks this driver: the cell, and in `table` also ρ.
    pub opening: Zeroizing<Vec<u8>>,
}

/// Encrypts the driver's cell for a request.
pub fn reply(
    city: &City,
    request: &[u8],
    seat: u32,
    cell: u32,
    rng: &mut impl CryptoRng,
) -> Result<Reply, RideError> {
    let request = Request::read_as_driver(city, request)?;
    let near = city.near_zones(request.zone)?;
    if !city.cell_zones().get(cell as usize).is_some_and(|zone| near.contains(zone)) {
        return Err(RideError::Request("the driver's cell is outside the request's zones"));
    }
    let mut bytes = Vec::with_capacity(request.mode.reply_bytes());
    let mut opening = Zeroizing::new(Vec::with_capacity(1 + 4 + 32));
    bytes.push(VERSION);
    opening.push(VERSION);
    opening.extend(cell.to_le_bytes());
    if request.mode == Mode::Table {
        let (entry, rho) = table::reply(request.body, &request.area, cell, rng)?;
        bytes.extend(entry);
        opening.extend(rho.as_bytes());
    } else {
        bfv::reply(request.body, &Zeroizing::new(city.driver_vector(cell)), seat, rng, &mut bytes)?;
    }
    Ok(Reply { bytes, opening })
}
