//! The scan in plain Rust.

use super::{FOLD_EVERY, Scan};
use crate::server::matrix::{STREAMS, TILE_WIDTH};

pub fn scan(scan: Scan) {
    let (prime, rho) = (scan.prime, scan.rho);
    let (fold_factor, montgomery_factor) =
        (i64::from(scan.fold_factor()), scan.montgomery_factor());

    scan.for_each_row(|runs, selectors, sum| {
        let mut totals = [0i64; TILE_WIDTH];
        for (part, selectors) in selectors.chunks(FOLD_EVERY * STREAMS).enumerate() {
            for (term, selector) in (part * FOLD_EVERY * STREAMS..).zip(selectors) {
                let line = &runs[term % STREAMS][term / STREAMS];
                for ((total, &m), &y) in totals.iter_mut().zip(&line.0).zip(&selector.0) {
                    *total += i64::from(m) * i64::from(y);
                }
            }
            for total in &mut totals {
                *total = (*total >> 32) * fold_factor + (*total & 0xffff_ffff);
            }
        }

        let old = sum.0;
        for ((sum, total), source) in sum.0.iter_mut().zip(totals).zip(rho) {
            let multiple = i64::from((total as i32).wrapping_mul(montgomery_factor));
            let reduced = (total - multiple * i64::from(prime.value)) >> 32;
            *sum = prime.add(old[source as usize], prime.lift(reduced as i32));
        }
    });
}
