//! Wiped buffers, kept for reuse. A proof takes and frees megabytes in pieces of 32 to 96 kB, and
//! an allocator that hands them back to the system each time spends a fifth of it on page faults.

use std::sync::{Mutex, MutexGuard, PoisonError};

use zeroize::{DefaultIsZeroes, Zeroize};

/// Up to `limit` buffers of `length` zeros.
pub struct Spares<T> {
    length: usize,
    limit: usize,
    buffers: Mutex<Vec<Box<[T]>>>,
}

impl<T: DefaultIsZeroes> Spares<T> {
    pub const fn new(length: usize, limit: usize) -> Self {
        Self { length, limit, buffers: Mutex::new(Vec::new()) }
    }

    fn buffers(&self) -> MutexGuard<'_, Vec<Box<[T]>>> {
        self.buffers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Box<[T]> {
        let spare = self.buffers().pop();
        spare.unwrap_or_else(|| vec![T::default(); self.length].into())
    }

    /// Wipes a buffer, and leaves an empty one in its place.
    pub fn give(&self, buffer: &mut Box<[T]>) {
        let mut buffers = self.buffers();
        if buffers.len() < self.limit {
            // The buffer stays reachable, so the compiler cannot drop this plain write.
            buffer.fill(T::default());
            buffers.push(std::mem::take(buffer));
        } else {
            buffer.zeroize();
        }
    }
}
