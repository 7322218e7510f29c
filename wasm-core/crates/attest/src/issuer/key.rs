//! The issuer's public key.

use std::sync::Arc;

use crate::crs::A;
use crate::params::{DIGITS, WIDTH};
use crate::ring::{Poly, Spectrum, Tag, dot, gadget};
use crate::signature::{LONG_KEY_BYTES, LongKey};
use crate::wire::{self, POLY_BYTES, ReadFields, WriteFields, several};
use crate::xof::Xof;
use crate::{Digest, Result};

const BYTES: usize = 1 + DIGITS * POLY_BYTES + LONG_KEY_BYTES;

/// `b₀` to `b₄`, and the key that signs revocation lists. A clone shares them.
#[derive(Clone)]
pub struct IssuerKey(Arc<Parts>);

struct Parts {
    id: Digest,
    encoded: Vec<u8>,
    b: [Spectrum; DIGITS],
    list_key: LongKey,
}

impl IssuerKey {
    pub(crate) fn new(b: &[Poly; DIGITS], list_key: LongKey) -> Self {
        // The id covers the list key, so that whoever pins the id can tell whose lists count.
        let id = b.iter().fold(Xof::new("ipk"), Xof::poly).bytes(&list_key).digest();
        let mut encoded = wire::begin(BYTES);
        b.iter().for_each(|b| encoded.poly(b));
        encoded.extend(list_key);
        Self(Arc::new(Parts { id, encoded, b: b.each_ref().map(Poly::spectrum), list_key }))
    }

    /// Reads [`IssuerKey::as_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let what = "the issuer's public key";
        let mut reader = wire::open(what, bytes, BYTES)?;
        Ok(Self::new(&several(|| reader.poly(what))?, *reader.array()?))
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.encoded
    }

    /// What everyone pins. An issuer that gave each vehicle its own key could tell them apart.
    pub fn id(&self) -> &Digest {
        &self.0.id
    }

    pub(crate) fn list_key(&self) -> &LongKey {
        &self.0.list_key
    }

    /// The products in `L(s) = s₀ + a·s₁ + Σ bⱼ·s[2+j]`. The caller adds `s₀`.
    pub(crate) fn terms<'a>(
        &'a self,
        s: &'a [Spectrum; WIDTH],
    ) -> impl Iterator<Item = (&'a Spectrum, &'a Spectrum)> {
        std::iter::once(&*A).chain(&self.0.b).zip(&s[1..])
    }

    /// `L(s) + i·G(s)`.
    pub(crate) fn image(&self, tag: &Tag, s: &[Poly; WIDTH]) -> Poly {
        dot(self.terms(&s.each_ref().map(Poly::spectrum))) + &s[0] + &tag.times(&gadget(s))
    }
}
