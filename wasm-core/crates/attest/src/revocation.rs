//! Signed revocation lists, and the test of a pseudonym against one.

use std::sync::Arc;

use blindtab_group::codec::Reader;

use crate::coins::Coins;
use crate::params::D;
use crate::pseudonym::near;
use crate::ring::{Poly, Spectrum, product, zq};
use crate::signature::{LONG_SIGNATURE_BYTES, LongKey, LongSigner, Purpose, is_signed};
use crate::wire::{self, POLY_BYTES, ReadFields, TERNARY_BITS, VERSION, WriteFields, packed_bytes};
use crate::{AttestError, Basename, Digest, IssuerKey, Pseudonym, Result};

const MAX_KEYS: usize = 8192;
const MAX_PSEUDONYMS: usize = 256;
const KEY_BYTES: usize = packed_bytes(TERNARY_BITS);
const MAX_LIST_BYTES: usize = 17_000_000;

const KEY: u8 = 1;
const PSEUDONYM: u8 = 2;

/// A TPM's key `e` that is no longer secret.
#[derive(Clone)]
pub struct LeakedKey(Box<[i8]>);

impl LeakedKey {
    pub(crate) fn new(key: &Poly) -> Self {
        Self(key.centred().map(|x| x as i8).collect())
    }

    fn to_poly(&self) -> Poly {
        Poly::from_signed(self.0.iter().map(|&x| x.into()))
    }
}

/// One entry of a list.
#[derive(Clone)]
pub enum Revocation {
    /// Refuses the device under every basename, and shows which past attestations were its own.
    Key(LeakedKey),
    /// Refuses the device under this basename. An honest TPM that sees it stops for good.
    Pseudonym(Basename, Pseudonym),
}

impl Revocation {
    /// The form in which an issuer stores it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = wire::begin(2 + KEY_BYTES);
        self.write(&mut bytes);
        bytes
    }

    /// Reads [`Revocation::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new("the revocation", bytes);
        reader.version(VERSION)?;
        let entry = Self::read(&mut reader)?;
        reader.finish()?;
        Ok(entry)
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Key(key) => {
                out.push(KEY);
                out.packed(&key.to_poly(), TERNARY_BITS);
            }
            Self::Pseudonym(basename, pseudonym) => {
                out.push(PSEUDONYM);
                out.sized(basename.as_bytes());
                out.poly(&pseudonym.0);
            }
        }
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let what = "the revocation";
        match *reader.array()? {
            [KEY] => Ok(Self::Key(LeakedKey::new(&reader.ternary(what)?))),
            [PSEUDONYM] => {
                let basename = Basename::from_bytes(reader.sized()?)?;
                Ok(Self::Pseudonym(basename, Pseudonym(reader.poly(what)?)))
            }
            _ => Err(AttestError::Encoding(what)),
        }
    }
}

fn check_counts(entries: &[Revocation]) -> Result<()> {
    let keys = entries.iter().filter(|entry| matches!(entry, Revocation::Key(_))).count();
    AttestError::limit("the number of revoked keys", keys, MAX_KEYS)?;
    AttestError::limit("the number of revoked pseudonyms", entries.len() - keys, MAX_PSEUDONYMS)
}

pub(crate) fn sign_list(
    issuer: &Digest,
    signer: &LongSigner,
    serial: u32,
    entries: &[Revocation],
    coins: &mut Coins,
) -> Result<Vec<u8>> {
    check_counts(entries)?;
    let mut list = wire::begin(POLY_BYTES);
    list.extend(issuer);
    list.extend(serial.to_le_bytes());
    list.extend((entries.len() as u32).to_le_bytes());
    entries.iter().for_each(|entry| entry.write(&mut list));
    list.extend(signer.sign(Purpose::List, &list, coins));
    Ok(list)
}

/// A list whose signature holds. A clone shares its entries.
#[derive(Clone)]
pub struct RevocationList {
    issuer: Digest,
    serial: u32,
    entries: Arc<[Revocation]>,
}

impl RevocationList {
    /// Verifies a list.
    pub fn new(issuer: &IssuerKey, bytes: &[u8]) -> Result<Self> {
        Self::signed_by(issuer.id(), issuer.list_key(), bytes)
    }

    pub(crate) fn signed_by(issuer: &Digest, key: &LongKey, bytes: &[u8]) -> Result<Self> {
        AttestError::limit("the revocation list's size in bytes", bytes.len(), MAX_LIST_BYTES)?;
        let (body, signature) =
            bytes.split_last_chunk::<LONG_SIGNATURE_BYTES>().ok_or(AttestError::List)?;
        let mut reader = Reader::new("the revocation list", body);
        reader.version(VERSION)?;
        if reader.array()? != issuer || !is_signed(key, Purpose::List, body, signature) {
            return Err(AttestError::List);
        }
        let (serial, count) = (reader.u32()?, reader.u32()?);
        let entries =
            (0..count).map(|_| Revocation::read(&mut reader)).collect::<Result<Arc<_>>>()?;
        reader.finish()?;
        check_counts(&entries)?;
        Ok(Self { issuer: *issuer, serial, entries })
    }

    /// Rises with each list that the issuer signs.
    pub fn serial(&self) -> u32 {
        self.serial
    }

    /// All that is revoked.
    pub fn entries(&self) -> &[Revocation] {
        &self.entries
    }

    pub(crate) fn check_issuer(&self, issuer: &IssuerKey) -> Result<()> {
        if self.issuer == *issuer.id() { Ok(()) } else { Err(AttestError::List) }
    }

    pub(crate) fn check_follows(&self, held: u32) -> Result<()> {
        if self.serial >= held {
            Ok(())
        } else {
            Err(AttestError::StaleList { held, found: self.serial })
        }
    }
}

/// A list, prepared for one basename.
///
/// A listed key `e` refuses the pseudonyms near `P·e`. Only the constant term of that is computed
/// ahead, which is one inner product; the ring product is left for the one pseudonym in `2^27` that
/// matches it by chance, and for those that are revoked.
pub(crate) struct Screen {
    basename: Basename,
    base: Spectrum,
    list: RevocationList,
    /// For each entry, the constant term of the pseudonym that it refuses here, if any.
    heads: Vec<Option<u64>>,
}

impl Screen {
    pub fn new(basename: &Basename, list: &RevocationList) -> Self {
        let base = basename.base();
        // The constant term of P·e is P₀e₀ - Σ P[D-k]·e[k]. Each factor is cut into four 16-bit limbs,
        // so that the sums fit 32 bits and the compiler can use vector instructions.
        let factors = || (0..D).map(|k| if k == 0 { base.0[0] } else { zq::sub(0, base.0[D - k]) });
        let limbs =
            [48, 32, 16, 0].map(|shift| factors().map(|x| (x >> shift) as u16).collect::<Vec<_>>());
        let constant_term = |key: &LeakedKey| {
            zq::reduce(limbs.iter().fold(0, |total, limb| {
                let terms = limb.iter().zip(&key.0).map(|(&x, &e)| i32::from(x) * i32::from(e));
                (total << 16) + i128::from(terms.sum::<i32>())
            }))
        };
        let heads = list.entries.iter().map(|entry| match entry {
            Revocation::Key(key) => Some(constant_term(key)),
            Revocation::Pseudonym(scope, listed) => (scope == basename).then(|| listed.0.0[0]),
        });
        Self {
            basename: basename.clone(),
            base: base.spectrum(),
            list: list.clone(),
            heads: heads.collect(),
        }
    }

    pub fn basename(&self) -> &Basename {
        &self.basename
    }

    /// `P`.
    pub fn base(&self) -> &Spectrum {
        &self.base
    }

    pub fn serial(&self) -> u32 {
        self.list.serial
    }

    pub fn check(&self, pseudonym: &Pseudonym) -> Result<()> {
        let entries = self.list.entries.iter().zip(&self.heads);
        let mut suspects =
            entries.filter(|(_, head)| head.is_some_and(|head| near(head, pseudonym.0.0[0])));
        let listed = suspects.any(|(entry, _)| match entry {
            Revocation::Key(key) => {
                pseudonym.links(&Pseudonym(product(&self.base, &key.to_poly().narrow_spectrum())))
            }
            Revocation::Pseudonym(_, listed) => pseudonym.links(listed),
        });
        if listed { Err(AttestError::Revoked) } else { Ok(()) }
    }
}
