//! The commands that a host sends to its TPM. Each is a version, an opcode and its fields.

use blindtab_group::codec::Reader;

use crate::wire::{self, ReadFields, VERSION, WriteFields};
use crate::{AttestError, Digest, Result};

/// A command, and in each comment its reply.
pub enum Command<'a> {
    /// The endorsement key, then `u_T`.
    Identify,
    /// A join request. The TPM attests for this issuer from now on.
    Join { issuer_key: &'a [u8], nonce: &'a Digest },
    /// A `u32` handle, the frame key, the TPM's proof, then `ρ₀` and `ρ₁`.
    Create { basename: &'a [u8], context: &'a [u8] },
    /// A signature by the frame key with this handle.
    Sign { handle: u32, message: &'a [u8] },
    /// One byte: 1 if the TPM has stopped, else 0.
    ApplyList { list: &'a [u8] },
}

impl<'a> Command<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = wire::begin(64);
        match *self {
            Self::Identify => bytes.push(1),
            Self::Join { issuer_key, nonce } => {
                bytes.push(2);
                bytes.sized(issuer_key);
                bytes.extend(nonce);
            }
            Self::Create { basename, context } => {
                bytes.push(3);
                bytes.sized(basename);
                bytes.sized(context);
            }
            Self::Sign { handle, message } => {
                bytes.push(4);
                bytes.extend(handle.to_le_bytes());
                bytes.sized(message);
            }
            Self::ApplyList { list } => {
                bytes.push(5);
                bytes.sized(list);
            }
        }
        bytes
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new("the TPM command", bytes);
        reader.version(VERSION)?;
        let command = match *reader.array()? {
            [1] => Self::Identify,
            [2] => Self::Join { issuer_key: reader.sized()?, nonce: reader.array()? },
            [3] => Self::Create { basename: reader.sized()?, context: reader.sized()? },
            [4] => Self::Sign { handle: reader.u32()?, message: reader.sized()? },
            [5] => Self::ApplyList { list: reader.sized()? },
            _ => return Err(AttestError::Command("its opcode is unknown")),
        };
        reader.finish()?;
        Ok(command)
    }
}
