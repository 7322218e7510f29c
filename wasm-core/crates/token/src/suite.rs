//! The hashes of the suite ristretto255-SHA512 (RFC 9497, section 4.1).

use curve25519_dalek::{RistrettoPoint, Scalar};
use sha2::{Digest, Sha512};
use zeroize::Zeroizing;

use crate::{Output, TokenError, within};

/// The RFC frames lengths and batch positions in two bytes.
pub const MAX_LENGTH: usize = u16::MAX as usize;

#[derive(Clone, Copy)]
pub enum Mode {
    Voprf,
    Poprf,
}

/// A string that is short enough to frame.
#[derive(Clone, Copy)]
pub struct Short<'a>(&'a [u8]);

impl<'a> Short<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, TokenError> {
        within("the length of an input", bytes.len(), 0, MAX_LENGTH)?;
        Ok(Self(bytes))
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }
}

/// SHA-512 over fields that each follow their length.
pub trait Framed {
    fn framed(self, field: &[u8]) -> Self;
}

impl Framed for Sha512 {
    fn framed(self, field: &[u8]) -> Self {
        let length = u16::try_from(field.len()).expect("a field is fixed in size or `Short`");
        self.chain_update(length.to_be_bytes()).chain_update(field)
    }
}

/// Starts a message for [`Mode::group`] or [`Mode::scalar`], after the zero block of RFC 9380.
pub fn message() -> Sha512 {
    Sha512::new().chain_update([0; 128])
}

impl Mode {
    pub fn context(self) -> &'static [u8] {
        match self {
            Self::Voprf => b"OPRFV1-\x01-ristretto255-SHA512",
            Self::Poprf => b"OPRFV1-\x02-ristretto255-SHA512",
        }
    }

    /// HashToGroup. The RFC refuses the identity here; finding its input means inverting SHA-512.
    pub fn group(self, input: Short) -> RistrettoPoint {
        let message = message().chain_update(input.0);
        RistrettoPoint::from_uniform_bytes(&self.expand(b"HashToGroup-", message))
    }

    /// HashToScalar.
    pub fn scalar(self, message: Sha512) -> Scalar {
        Scalar::from_bytes_mod_order_wide(&self.expand(b"HashToScalar-", message))
    }

    /// `expand_message_xmd` of RFC 9380 for 64 bytes, which is one block of output.
    fn expand(self, label: &[u8], message: Sha512) -> Zeroizing<[u8; 64]> {
        let length = (label.len() + self.context().len()) as u8;
        let end = |hash: Sha512| {
            hash.chain_update(label).chain_update(self.context()).chain_update([length]).finalize()
        };
        let first = end(message.chain_update([0, 64, 0]));
        Zeroizing::new(end(Sha512::new().chain_update(first).chain_update([1])).into())
    }
}

/// The last step of both modes. Only mode 2 has `info`.
pub fn output(input: &[u8], info: Option<Short>, unblinded: &[u8; 32]) -> Output {
    let mut hash = Sha512::new().framed(input);
    if let Some(info) = info {
        hash = hash.framed(info.0);
    }
    hash.framed(unblinded).chain_update(b"Finalize").finalize().into()
}
