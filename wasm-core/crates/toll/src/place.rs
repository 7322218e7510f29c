//! Where a frame says that the car is.

use crate::TollError;

const EARTH_RADIUS: f64 = 6_371_000.0;

/// A cube of a grid on Earth-centred axes. Unlike a grid of degrees it has no poles and no seam,
/// and distances on it are whole numbers that every implementation agrees on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell(pub [i16; 3]);

impl Cell {
    /// The length of a side, in metres.
    pub const SIDE: u32 = 250;

    /// The cell of a position in degrees.
    pub fn at(lat: f64, lon: f64) -> Result<Self, TollError> {
        if !((-90.0..=90.0).contains(&lat) && (-180.0..=180.0).contains(&lon)) {
            return Err(TollError::Frame("latitude must be within ±90 and longitude within ±180"));
        }
        let (lat, lon) = (lat.to_radians(), lon.to_radians());
        let unit = [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()];
        Ok(Self(unit.map(|axis| (axis * EARTH_RADIUS / f64::from(Self::SIDE)).floor() as i16)))
    }

    /// Whether the cells are the same or touch.
    pub fn adjoins(self, other: Self) -> bool {
        self.steps(other).all(|steps| steps <= 1)
    }

    /// The square of the distance between the centres, in square metres.
    pub fn distance_squared(self, other: Self) -> u64 {
        self.steps(other).map(|steps| (steps * u64::from(Self::SIDE)).pow(2)).sum()
    }

    fn steps(self, other: Self) -> impl Iterator<Item = u64> {
        self.0.into_iter().zip(other.0).map(|(own, other)| own.abs_diff(other).into())
    }

    pub(crate) fn to_bytes(self) -> [u8; 6] {
        let [[x0, x1], [y0, y1], [z0, z1]] = self.0.map(i16::to_le_bytes);
        [x0, x1, y0, y1, z0, z1]
    }

    pub(crate) fn from_bytes(&[x0, x1, y0, y1, z0, z1]: &[u8; 6]) -> Self {
        Self([[x0, x1], [y0, y1], [z0, z1]].map(i16::from_le_bytes))
    }
}
