//! A credential on `u_T`: a tag `i` and a short `s` with `L(s) + i·G(s) = u + u_T`.

use zeroize::Zeroizing;

use crate::crs::U;
use crate::params::{CREDENTIAL_BOUND, WIDTH};
use crate::ring::{Poly, Tag};
use crate::wire::{self, ReadFields, WriteFields, packed_bytes, several};
use crate::{IssuerKey, Result};

const BITS: u32 = CREDENTIAL_BOUND.ilog2() + 1;
const BYTES: usize = 1 + 16 + WIDTH * packed_bytes(BITS);

/// The issuer's signature on a TPM's public key.
pub struct Credential {
    pub tag: Tag,
    pub s: [Poly; WIDTH],
}

impl Credential {
    pub fn is_short(&self) -> bool {
        let coefficients = self.s.iter().flat_map(Poly::centred);
        coefficients.fold(true, |all, x| all & (x.abs() < CREDENTIAL_BOUND))
    }

    pub fn certifies(&self, issuer: &IssuerKey, public_key: &Poly) -> bool {
        let residual = issuer.image(&self.tag, &self.s) - &*U - public_key;
        self.is_short() && residual.0.iter().all(|&x| x == 0)
    }

    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(wire::begin(BYTES));
        bytes.extend(self.tag.0.iter().flat_map(|word| word.to_le_bytes()));
        self.s.iter().for_each(|s| bytes.packed(s, BITS));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let what = "the credential";
        let mut reader = wire::open(what, bytes, BYTES)?;
        Ok(Self {
            tag: Tag(several(|| reader.residue(what))?),
            s: several(|| reader.packed(BITS))?,
        })
    }
}
