//! Work on every core, or on the one that a browser gives.

/// `work(0)` to `work(count − 1)`. No thread is handed fewer than `grain` of them.
pub fn map<T: Send>(count: usize, grain: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    if count / 2 >= grain {
        #[cfg(not(target_arch = "wasm32"))]
        {
            use rayon::prelude::*;
            return (0..count).into_par_iter().with_min_len(grain).map(work).collect();
        }
    }
    (0..count).map(work).collect()
}

/// Piece `index` of `items` cut into pieces of `size`. Past the end it is short or empty.
pub fn piece<T>(items: &[T], size: usize, index: usize) -> &[T] {
    items.chunks(size).nth(index).unwrap_or_default()
}
