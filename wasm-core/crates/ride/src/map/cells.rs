//! Cells: the most that anyone can learn of where a driver is.
//!
//! The mapping is fixed, so no number of requests averages it away.

use std::collections::BTreeMap;

use super::Graph;
use super::plane::{Centre, Point, distance};

/// The cell of each junction: its square of the grid, except that a junction alone in its square
/// joins the cell of a junction one road away. If every such road is two cells long or more it
/// stays alone, since it then stands for more road than a square does.
pub(super) fn assign(graph: &Graph, points: &[Point], cell_metres: u32) -> Vec<u32> {
    let square = |point: &Point| point.map(|metres| (metres / f64::from(cell_metres)) as u32);
    let mut cells = renumber(points.iter().map(square));
    let mut centres = Centre::of_groups(points, &cells);

    for (junction, &point) in points.iter().enumerate() {
        let own = cells[junction] as usize;
        if centres[own].count > 1 {
            continue;
        }
        let links = [&graph.leaving, &graph.arriving].map(|links| links.of(junction as u32));
        // Counting the way to the cell's centre keeps a row of lone junctions from forming one cell.
        let nearest = (links.into_iter().flatten())
            .filter(|&&(other, metres)| other as usize != junction && metres < 2 * cell_metres)
            .map(|&(other, metres)| (cells[other as usize], f64::from(metres)))
            .map(|(cell, metres)| (cell, metres + distance(point, centres[cell as usize].point())))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((cell, _)) = nearest {
            let lone = std::mem::take(&mut centres[own]);
            centres[cell as usize].absorb(lone);
            cells[junction] = cell;
        }
    }
    renumber(cells.into_iter())
}

/// Numbers the labels from 0, in the order in which they first appear.
pub(super) fn renumber<T: Ord>(labels: impl Iterator<Item = T>) -> Vec<u32> {
    let mut numbers = BTreeMap::new();
    labels
        .map(|label| {
            let next = numbers.len() as u32;
            *numbers.entry(label).or_insert(next)
        })
        .collect()
}
