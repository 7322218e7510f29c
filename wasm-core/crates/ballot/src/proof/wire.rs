//! A ballot's bytes.

use blindtab_group::codec::{DecodeError, Reader};

use super::shape::Shape;
use crate::{ManifestId, Origin, Rules, Tag};

const VERSION: u8 = 1;

/// What a ballot says in the clear. The proof covers all of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Header {
    /// The manifest whose rules and keys the ballot uses.
    pub manifest_id: ManifestId,
    /// UTC days since 1970.
    pub day: u32,
    /// The group of ballots that it is summed with.
    pub bucket: u32,
    /// Ties the ballot to its admission token.
    pub binding: [u8; 32],
}

impl Header {
    pub(crate) const BYTES: usize = 73;

    /// Reads the start of a ballot. Nothing is verified.
    pub fn read(ballot: &[u8]) -> Result<Self, DecodeError> {
        Self::take(&mut Reader::new("ballot", ballot))
    }

    fn take(reader: &mut Reader) -> Result<Self, DecodeError> {
        // Any message shorter than a header is a length error, whatever its first byte.
        let mut reader = Reader::new("ballot", reader.bytes(Self::BYTES)?);
        reader.version(VERSION)?;
        Ok(Self {
            manifest_id: *reader.array()?,
            day: reader.u32()?,
            bucket: reader.u32()?,
            binding: *reader.array()?,
        })
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let (day, bucket) = (self.day.to_le_bytes(), self.bucket.to_le_bytes());
        [&[VERSION][..], &self.manifest_id, &day, &bucket, &self.binding].concat()
    }

    /// What the ballot's tag is made for.
    pub fn origin(&self) -> Origin {
        Origin::Ballot { day: self.day, bucket: self.bucket }
    }
}

/// Everything that is fixed before β and γ are drawn.
pub struct Commitment<'a> {
    pub header: Header,
    pub tag: Tag,
    pub c: &'a [[u8; 32]],
    pub u: &'a [u8; 32],
    pub w: &'a [u8; 32],
}

/// A ballot's fields in wire order, with points and scalars still encoded.
pub struct Ballot<'a> {
    pub commitment: Commitment<'a>,
    pub q: &'a [[u8; 32]],
    pub r: &'a [[u8; 32]],
    pub f: &'a [[u8; 32]],
    pub z_u: &'a [u8; 32],
    pub z: &'a [u8; 32],
}

impl<'a> Ballot<'a> {
    pub fn split(rules: &Rules, bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let shape = Shape::of(rules);
        let mut reader = Reader::exact("ballot", bytes, rules.ballot_bytes())?;
        Ok(Self {
            commitment: Commitment {
                header: Header::take(&mut reader)?,
                tag: Tag::from_bytes(reader.bytes(Tag::BYTES)?)?,
                c: reader.arrays(rules.ciphertexts())?,
                u: reader.array()?,
                w: reader.array()?,
            },
            q: reader.arrays(shape.degree)?,
            r: reader.arrays(shape.degree)?,
            f: reader.arrays(shape.bits)?,
            z_u: reader.array()?,
            z: reader.array()?,
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Commitment { header, tag, c, u, w } = self.commitment;
        let [c, q, r, f] = [c, self.q, self.r, self.f].map(<[_]>::as_flattened);
        [&header.to_bytes(), tag.as_bytes(), c, u, w, q, r, f, self.z_u, self.z].concat()
    }
}

/// Splits an epoch's keys into their N encodings.
pub fn keys<'a>(rules: &Rules, bytes: &'a [u8]) -> Result<&'a [[u8; 32]], DecodeError> {
    Reader::exact("the key list", bytes, rules.key_bytes())?.arrays(rules.ciphertexts())
}
