//! The distances that the match modes compute under encryption, here in the clear.

use super::{City, UNREACHABLE};
use crate::RideError;

/// A table holds distances of 0 to 1,023 units. This value itself means that there is no road.
pub const TABLE_VALUES: u16 = 1024;

impl City {
    /// The metres by road from every junction to this one.
    pub fn metres_to(&self, junction: u32) -> Result<Vec<u32>, RideError> {
        self.check_junction(junction)?;
        Ok(self.graph().arriving.search(junction, |_, _, _| true))
    }

    /// For each cell, the mean of [`City::metres_to`] over its junctions that have a way, in units.
    pub fn table_values(&self, metres: &[u32]) -> Vec<u16> {
        let mut sums = vec![(0, 0); self.cell_count()];
        for (&metres, &cell) in metres.iter().zip(self.junction_cells()) {
            if metres != UNREACHABLE {
                let (sum, divisor) = &mut sums[cell as usize];
                *sum += u64::from(metres);
                *divisor += u64::from(self.settings().unit_metres);
            }
        }
        let most = u64::from(TABLE_VALUES - 1);
        (sums.into_iter())
            .map(|(sum, divisor)| (sum + divisor / 2).checked_div(divisor))
            .map(|units| units.map_or(TABLE_VALUES, |units| units.min(most) as u16))
            .collect()
    }

    /// The length of the vectors that S1, S2 and S3 compare: 2, or that of the embedding.
    pub fn dimensions(&self) -> usize {
        self.parts.embedding.as_ref().map_or(2, |embedding| embedding.dimensions)
    }

    /// Whether those vectors were fitted to road distance.
    pub fn has_embedding(&self) -> bool {
        self.parts.embedding.is_some()
    }

    /// What a driver in this cell encrypts, in units. The cell must exist.
    pub fn driver_vector(&self, cell: u32) -> Vec<i64> {
        match &self.parts.embedding {
            Some(embedding) => self.in_units(embedding.of_cell(cell)),
            None => self.in_units(&self.cell_centres[cell as usize]),
        }
    }

    /// What a rider at this junction encrypts, in units. The junction must exist.
    pub fn rider_vector(&self, junction: u32) -> Vec<i64> {
        match &self.parts.embedding {
            Some(embedding) => self.in_units(embedding.of_junction(junction)),
            None => self.in_units(&self.points[junction as usize]),
        }
    }

    /// The squared distance between those two vectors.
    pub fn squared_units(&self, cell: u32, junction: u32) -> u64 {
        squared_distance(&self.driver_vector(cell), &self.rider_vector(junction))
    }

    /// The largest [`City::squared_units`] in a request from `zone`, if it is `limit` or more. It
    /// covers the whole zone, so that a refusal says nothing of where the rider is.
    pub(crate) fn squared_span_over(
        &self,
        zone: u32,
        limit: u64,
    ) -> Result<Option<u64>, RideError> {
        let drivers: Vec<_> = self.area(zone)?.iter().map(|&at| self.driver_vector(at)).collect();
        let range = |axis: usize| {
            let values = drivers.iter().map(|vector| vector[axis]);
            values.fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };
        let ranges: Vec<_> = (0..self.dimensions()).map(range).collect();

        let mut widest = limit - 1;
        for junction in (0..self.points.len() as u32).filter(|&at| self.zone_of(at) == Ok(zone)) {
            let rider = self.rider_vector(junction);
            // No driver is further away than the far corner of the box around them all.
            let corner: Vec<_> = (rider.iter().zip(&ranges))
                .map(|(&at, &(low, high))| if at - low > high - at { low } else { high })
                .collect();
            if squared_distance(&corner, &rider) > widest {
                widest =
                    drivers.iter().map(|at| squared_distance(at, &rider)).fold(widest, u64::max);
            }
        }
        Ok((widest >= limit).then_some(widest))
    }

    fn in_units<T: Copy + Into<f64>>(&self, metres: &[T]) -> Vec<i64> {
        let unit = f64::from(self.settings().unit_metres);
        metres.iter().map(|&metres| (metres.into() / unit).round() as i64).collect()
    }
}

fn squared_distance(a: &[i64], b: &[i64]) -> u64 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b).pow(2)).sum()
}
