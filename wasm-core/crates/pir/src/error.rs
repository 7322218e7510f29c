//! Why an input was refused.

use blindtab_group::Coded;

/// Why an input was refused. No message repeats a choice or a secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PirError {
    /// The parameters are outside the limits that the noise and security estimates cover.
    #[error("bad PIR parameters: {0}")]
    Params(&'static str),
    /// A message has the wrong size.
    #[error("PIR {what}: expected {expected} bytes, found {found}")]
    Length {
        /// Which message.
        what: &'static str,
        /// The size that the parameters give it.
        expected: usize,
        /// The size it has.
        found: usize,
    },
    /// A message is in a format that this build does not know.
    #[error("PIR {what} has version {found}; this build reads version 1")]
    Version {
        /// Which message.
        what: &'static str,
        /// Its first byte.
        found: u8,
    },
    /// A message holds a number outside its range.
    #[error("PIR {0} holds a coefficient that is out of range")]
    Encoding(&'static str),
    /// The choices do not fit the shards.
    #[error("PIR needs one choice for each of {shards} shards: none, or an index below {size}")]
    Choices {
        /// How many shards there are.
        shards: usize,
        /// How many records each holds.
        size: usize,
    },
    /// A record does not fit the group.
    #[error("record {index} of shard {shard} {problem}")]
    Record {
        /// Its shard.
        shard: u32,
        /// Its place in the shard.
        index: u32,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// The system would not give the memory.
    #[error("not enough memory for a PIR array of {0} bytes")]
    Memory(usize),
}

impl PirError {
    pub(crate) fn check_length(
        what: &'static str,
        bytes: &[u8],
        expected: usize,
    ) -> Result<(), Self> {
        let found = bytes.len();
        if found == expected { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }
}

impl Coded for PirError {
    fn code(&self) -> &'static str {
        match self {
            Self::Params(_) => "bad_pir_params",
            Self::Length { .. } => "bad_length",
            Self::Version { .. } => "unknown_version",
            Self::Encoding(_) => "bad_encoding",
            Self::Choices { .. } => "bad_choice",
            Self::Record { .. } => "bad_record",
            Self::Memory(_) => "out_of_memory",
        }
    }
}
