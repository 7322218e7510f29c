//! Large arrays straight from the system, which gets them back the moment they are dropped.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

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
