//! Strict decoding: exact lengths, canonical points and scalars, no trailing bytes.

use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use curve25519_dalek::scalar::Scalar;

use crate::Coded;

/// Why some bytes are not the value that was expected. `what` names the field.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum DecodeError {
    #[error("{what} has {found} bytes; it needs {expected}")]
    Length { what: &'static str, expected: usize, found: usize },
    #[error("{what} is not a canonical ristretto255 point")]
    Point { what: &'static str },
    #[error("{what} is not a canonical scalar")]
    Scalar { what: &'static str },
    #[error("{what} has format version {found}; this release reads version {expected}")]
    Version { what: &'static str, expected: u8, found: u8 },
}

impl Coded for DecodeError {
    fn code(&self) -> &'static str {
        match self {
            Self::Length { .. } => "bad_length",
            Self::Point { .. } | Self::Scalar { .. } => "bad_encoding",
            Self::Version { .. } => "unknown_version",
        }
    }
}

/// Views `bytes` as an array of exactly `N`.
pub fn array<'a, const N: usize>(
    what: &'static str,
    bytes: &'a [u8],
) -> Result<&'a [u8; N], DecodeError> {
    bytes.try_into().map_err(|_| DecodeError::Length { what, expected: N, found: bytes.len() })
}

/// Decodes one point.
pub fn point(what: &'static str, bytes: &[u8; 32]) -> Result<RistrettoPoint, DecodeError> {
    CompressedRistretto(*bytes).decompress().ok_or(DecodeError::Point { what })
}

/// Decodes one scalar.
pub fn scalar(what: &'static str, bytes: &[u8; 32]) -> Result<Scalar, DecodeError> {
    Option::from(Scalar::from_canonical_bytes(*bytes)).ok_or(DecodeError::Scalar { what })
}

/// Reads the fields of a message in order.
pub struct Reader<'a> {
    what: &'static str,
    length: usize,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    /// Starts on a message whose length is known, and refuses any other length at once.
    pub fn exact(
        what: &'static str,
        bytes: &'a [u8],
        expected: usize,
    ) -> Result<Self, DecodeError> {
        if bytes.len() != expected {
            return Err(DecodeError::Length { what, expected, found: bytes.len() });
        }
        Ok(Self::new(what, bytes))
    }

    /// Starts on a message that states its own lengths. End with [`Reader::finish`].
    pub fn new(what: &'static str, bytes: &'a [u8]) -> Self {
        Self { what, length: bytes.len(), rest: bytes }
    }

    /// The next `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        let (head, rest) = self.rest.split_at_checked(count).ok_or_else(|| self.needs(count))?;
        self.rest = rest;
        Ok(head)
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> Result<&'a [u8; N], DecodeError> {
        array(self.what, self.bytes(N)?)
    }

    /// The next `count` items of `N` bytes each, not yet decoded.
    pub fn arrays<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]], DecodeError> {
        Ok(self.bytes(count.saturating_mul(N))?.as_chunks().0)
    }

    /// A version byte, which must be `expected`.
    pub fn version(&mut self, expected: u8) -> Result<(), DecodeError> {
        match *self.array()? {
            [found] if found == expected => Ok(()),
            [found] => Err(DecodeError::Version { what: self.what, expected, found }),
        }
    }

    /// A little-endian integer.
    pub fn u32(&mut self) -> Result<u32, DecodeError> {
        Ok(u32::from_le_bytes(*self.array()?))
    }

    /// A canonical point.
    pub fn point(&mut self, what: &'static str) -> Result<RistrettoPoint, DecodeError> {
        point(what, self.array()?)
    }

    /// A canonical scalar.
    pub fn scalar(&mut self, what: &'static str) -> Result<Scalar, DecodeError> {
        scalar(what, self.array()?)
    }

    /// Refuses trailing bytes.
    pub fn finish(self) -> Result<(), DecodeError> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.needs(0)) }
    }

    fn needs(&self, more: usize) -> DecodeError {
        let expected = (self.length - self.rest.len()).saturating_add(more);
        DecodeError::Length { what: self.what, expected, found: self.length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_messages_name_both_lengths() {
        let short = Reader::new("message", &[1, 2]).u32().unwrap_err();
        assert_eq!(short.to_string(), "message has 2 bytes; it needs 4");

        let mut long = Reader::new("message", &[1, 0, 0, 0, 9]);
        assert_eq!(long.u32(), Ok(1));
        assert_eq!(long.finish().unwrap_err().to_string(), "message has 5 bytes; it needs 4");
    }

    #[test]
    fn a_huge_count_is_a_length_error() {
        let error = Reader::new("list", &[0; 64]).arrays::<32>(usize::MAX).unwrap_err();
        assert_eq!(error.code(), "bad_length");
    }

    #[test]
    fn non_canonical_values_are_refused() {
        assert_eq!(point("K", &[0xff; 32]), Err(DecodeError::Point { what: "K" }));
        assert_eq!(scalar("z", &[0xff; 32]), Err(DecodeError::Scalar { what: "z" }));
    }

    #[test]
    fn a_newer_version_is_refused() {
        assert_eq!(Reader::new("sum", &[2]).version(1).unwrap_err().code(), "unknown_version");
    }
}
