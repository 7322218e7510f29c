//! Large arrays straight from the system, which gets them back the moment they are dropped.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::PirError;

/// A zeroed, page-aligned array.
pub struct Slab<T> {
    pages: MmapMut,
    bytes: usize,
    item: PhantomData<T>,
}

const HUGE_PAGE: usize = 2 << 20;

impl<T: Pod> Slab<T> {
    pub fn new(length: usize) -> Result<Self, PirError> {
        let bytes = length * size_of::<T>();
        // Linux aligns a mapping to huge pages only if its size is a whole number of them.
        let mapped = if bytes < HUGE_PAGE / 2 { bytes } else { bytes.next_multiple_of(HUGE_PAGE) };
        let pages = MmapMut::map_anon(mapped).map_err(|_| PirError::Memory(bytes))?;
        // Huge pages save most page faults and TLB misses. A refusal costs only speed.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self { pages, bytes, item: PhantomData })
    }
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.pages[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.pages[..self.bytes])
    }
}

/// Working memory for a pass, holding whatever the last one left. Having the system zero and map
/// it afresh each time is slow, so a bounded amount is kept between passes.
pub struct Scratch<T>(Option<Slab<T>>);

static SPARE: Mutex<Vec<MmapMut>> = Mutex::new(Vec::new());
const MOST_SPARE_BYTES: usize = 128 << 20;

impl<T: Pod> Scratch<T> {
    pub fn new(length: usize) -> Result<Self, PirError> {
        let bytes = length * size_of::<T>();
        let kept = SPARE.lock().ok().and_then(|mut spare| {
            let fitting = (0..spare.len()).filter(|&i| spare[i].len() >= bytes);
            let smallest = fitting.min_by_key(|&i| spare[i].len())?;
            Some(Slab { pages: spare.remove(smallest), bytes, item: PhantomData })
        });
        Ok(Self(Some(kept.map_or_else(|| Slab::new(length), Ok)?)))
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        let (Some(slab), Ok(mut spare)) = (self.0.take(), SPARE.lock()) else { return };
        spare.push(slab.pages);
        while spare.iter().map(|pages| pages.len()).sum::<usize>() > MOST_SPARE_BYTES {
            spare.remove(0);
        }
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_deref_mut().unwrap_or_default()
    }
}
