//! Positions on the earth, and the flat map that a city is measured on.

use crate::RideError;

const STEPS_PER_DEGREE: f64 = 1e7;
/// On a sphere of the earth's mean radius.
pub(super) const METRES_PER_DEGREE: f64 = 111_195.0;
const MAX_SPAN_KM: f64 = 1000.0;

/// Metres east and north of a city's south-west corner.
pub type Point = [f64; 2];

/// A longitude and a latitude, in steps of 10⁻⁷ degrees.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub(super) lon: i32,
    pub(super) lat: i32,
}

impl Position {
    /// Refuses what is not a place on the earth.
    pub fn from_degrees(lon: f64, lat: f64) -> Result<Self, RideError> {
        if !(lon.abs() <= 180.0 && lat.abs() <= 90.0) {
            return Err(RideError::Request(
                "a longitude is from -180 to 180, and a latitude from -90 to 90",
            ));
        }
        let steps = |degrees: f64| (degrees * STEPS_PER_DEGREE).round() as i32;
        Ok(Self { lon: steps(lon), lat: steps(lat) })
    }

    /// Longitude and latitude.
    pub fn degrees(self) -> [f64; 2] {
        [self.lon, self.lat].map(|steps| f64::from(steps) / STEPS_PER_DEGREE)
    }
}

/// An equirectangular projection, true at the city's middle latitude.
#[derive(Clone)]
pub(super) struct Plane {
    /// West, south, east and north, in degrees.
    pub bounds: [f64; 4],
    metres_per_degree_east: f64,
}

impl Plane {
    pub fn around(positions: &[Position]) -> Result<Self, RideError> {
        let bounds = positions
            .iter()
            .map(|position| position.degrees())
            .fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], |[w, s, e, n], [lon, lat]| {
                [w.min(lon), s.min(lat), e.max(lon), n.max(lat)]
            });
        let [west, south, east, north] = bounds;
        // Rounded, since platforms differ in a cosine's last bit.
        let scale = (METRES_PER_DEGREE * ((south + north) / 2.0).to_radians().cos()).round();
        let km = ((east - west) * scale).max((north - south) * METRES_PER_DEGREE) / 1000.0;
        if km > MAX_SPAN_KM {
            return Err(RideError::City(format!(
                "the junctions span {km:.0} km, from {west}, {south} to {east}, {north}; a city \
                 may span {MAX_SPAN_KM} km, so look for a stray junction"
            )));
        }
        Ok(Self { bounds, metres_per_degree_east: scale })
    }

    pub fn project(&self, position: Position) -> Point {
        let ([lon, lat], [west, south, ..]) = (position.degrees(), self.bounds);
        [(lon - west) * self.metres_per_degree_east, (lat - south) * METRES_PER_DEGREE]
    }
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    let (east, north) = (a[0] - b[0], a[1] - b[1]);
    (east * east + north * north).sqrt()
}

/// How far `point` is from the segment between `a` and `b`.
pub(super) fn distance_to_segment(point: Point, a: Point, b: Point) -> f64 {
    let (east, north) = (b[0] - a[0], b[1] - a[1]);
    let along = (point[0] - a[0]) * east + (point[1] - a[1]) * north;
    let share = (along / (east * east + north * north).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    distance(point, [a[0] + share * east, a[1] + share * north])
}

/// The mean of some points.
#[derive(Clone, Copy, Default)]
pub(super) struct Centre {
    sum: Point,
    pub count: u32,
}

impl Centre {
    /// The centre of each group, given each point's group.
    pub fn of_groups(points: &[Point], groups: &[u32]) -> Vec<Self> {
        let mut centres = vec![Self::default(); super::count_of(groups)];
        for (&sum, &group) in points.iter().zip(groups) {
            centres[group as usize].absorb(Self { sum, count: 1 });
        }
        centres
    }

    pub fn absorb(&mut self, other: Self) {
        self.sum = [self.sum[0] + other.sum[0], self.sum[1] + other.sum[1]];
        self.count += other.count;
    }

    pub fn point(self) -> Point {
        self.sum.map(|sum| sum / f64::from(self.count))
    }
}
