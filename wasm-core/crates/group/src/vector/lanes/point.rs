//! Four points of edwards25519 at once, in extended coordinates.
//!
//! The addition law (Hisil, Wong, Carter and Dawson, 2008) is complete, so it also doubles.

use bytemuck::{must_cast, must_cast_ref};

use super::constants::{D, HALF, ONE, TWICE_D, ZERO};
use super::field::Field;
use crate::vector::simd::{Mask, Packed, select, splat};

/// Four stored points: X, Y, Z and T.
pub type Block = [Packed; 4];

/// (X : Y : Z : T) with X·Y = Z·T.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: Field,
    pub y: Field,
    pub z: Field,
    pub t: Field,
}

/// A point made ready to be added many times: (Y + X)/2, (Y − X)/2 and d·T. Its Z is kept apart.
#[derive(Clone, Copy)]
pub struct Addend(pub [Packed; 3]);

impl Point {
    pub const IDENTITY: Self = Self { x: ZERO, y: ONE, z: ONE, t: ZERO };

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn pack(&self) -> Block {
        [self.x.pack(), self.y.pack(), self.z.pack(), self.t.pack()]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn unpack([x, y, z, t]: &Block) -> Self {
        Self { x: Field::unpack(x), y: Field::unpack(y), z: Field::unpack(z), t: Field::unpack(t) }
    }

    #[target_feature(enable = "avx2")]
    pub fn negated(&self) -> Self {
        Self { x: self.x.negated(), t: self.t.negated(), ..*self }
    }

    #[target_feature(enable = "avx2")]
    pub fn addend(&self) -> Addend {
        let (sum, difference) = (self.y.plus(&self.x), self.y.minus(&self.x));
        Addend([sum.times(&HALF).pack(), difference.times(&HALF).pack(), self.t.times(&D).pack()])
    }

    /// Nine products.
    #[target_feature(enable = "avx2")]
    pub fn plus(&self, other: &Self) -> Self {
        let a = self.y.minus(&self.x).times(&other.y.minus(&other.x));
        let b = self.y.plus(&self.x).times(&other.y.plus(&other.x));
        let c = self.t.times(&other.t.times(&TWICE_D));
        let d = self.z.times(&other.z.plus(&other.z));
        Self::completed(&a, &b, &c, &d)
    }

    /// This point doubled `count` times.
    #[target_feature(enable = "avx2")]
    pub fn shifted(mut self, count: usize) -> Self {
        for _ in 0..count {
            self = self.plus(&self);
        }
        self
    }

    /// Adds, or subtracts in the lanes of `negate`, in seven products. `both_z` is this point's Z
    /// times the addend's.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn plus_addend(&self, addend: &Addend, both_z: &Field, negate: Mask) -> Self {
        let [sum, difference, t] = &addend.0;
        let a = self.y.minus(&self.x).times(&Field::unpack(&select(negate, *difference, sum)));
        let b = self.y.plus(&self.x).times(&Field::unpack(&select(negate, *sum, difference)));
        Self::completed(&a, &b, &self.t.times(&Field::unpack_signed(t, negate)), both_z)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn completed(a: &Field, b: &Field, c: &Field, d: &Field) -> Self {
        let e = b.minus(a);
        let f = d.minus(c);
        let g = d.plus(c);
        let h = b.plus(a);
        Self { x: e.times(&f), y: g.times(&h), z: f.times(&g), t: e.times(&h) }
    }
}

impl Addend {
    /// One lane's point, copied to all four.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn broadcast(&self, lane: usize) -> Self {
        let words: &[[u64; 4]; 15] = must_cast_ref(&self.0);
        let mut copies = [splat(0); 15];
        for (copy, word) in copies.iter_mut().zip(words) {
            *copy = splat(word[lane % 4]);
        }
        Self(must_cast(copies))
    }
}
