//! The one Fiat-Shamir transcript, shared by each prover and its verifier.

use curve25519_dalek::ristretto::RistrettoPoint;
use curve25519_dalek::scalar::Scalar;
use zeroize::Zeroizing;

/// A Merlin transcript that speaks in this project's types.
#[derive(Clone)]
pub struct Transcript(merlin::Transcript);

impl Transcript {
    /// Starts under a versioned label such as `blindtab/ballot/v1`.
    pub fn new(label: &'static str) -> Self {
        Self(merlin::Transcript::new(label.as_bytes()))
    }

    /// Absorbs bytes, framed by their label and length.
    pub fn append(&mut self, label: &'static str, bytes: &[u8]) -> &mut Self {
        self.0.append_message(label.as_bytes(), bytes);
        self
    }

    /// Absorbs an integer.
    pub fn append_u64(&mut self, label: &'static str, value: u64) -> &mut Self {
        self.append(label, &value.to_le_bytes())
    }

    /// Absorbs a point. Where its encoding is at hand, [`Transcript::append`] gives the same result.
    pub fn append_point(&mut self, label: &'static str, point: &RistrettoPoint) -> &mut Self {
        self.append(label, point.compress().as_bytes())
    }

    /// Fills `out` with challenge bytes.
    pub fn challenge_bytes(&mut self, label: &'static str, out: &mut [u8]) {
        self.0.challenge_bytes(label.as_bytes(), out);
    }

    /// A uniform scalar: 64 bytes, reduced.
    pub fn challenge_scalar(&mut self, label: &'static str) -> Scalar {
        let mut wide = Zeroizing::new([0; 64]);
        self.challenge_bytes(label, &mut *wide);
        Scalar::from_bytes_mod_order_wide(&wide)
    }

    /// `count` little-endian 128-bit weights for a random linear combination.
    pub fn challenge_weights(&mut self, label: &'static str, count: usize) -> Vec<u128> {
        let mut bytes = vec![0; 16 * count];
        self.challenge_bytes(label, &mut bytes);
        bytes.as_chunks().0.iter().map(|chunk| u128::from_le_bytes(*chunk)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_challenge_depends_on_the_protocol_and_on_field_boundaries() {
        let challenge = |protocol, a: &[u8], b: &[u8]| {
            Transcript::new(protocol).append("a", a).append("b", b).challenge_scalar("x")
        };
        assert_eq!(challenge("one", b"ab", b"c"), challenge("one", b"ab", b"c"));
        assert_ne!(challenge("one", b"ab", b"c"), challenge("two", b"ab", b"c"));
        assert_ne!(challenge("one", b"ab", b"c"), challenge("one", b"a", b"bc"));
    }
}
