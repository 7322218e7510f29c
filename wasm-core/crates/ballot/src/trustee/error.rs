use blindtab_dlog::Corrupt;
use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;

/// Why something that a trustee made, or was asked to do, was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TrusteeError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("key share: {0}")]
    KeyShare(String),
    #[error("noise ballot: {0}")]
    Noise(&'static str),
    #[error("batch has {found} {what}; it may have from {least} to {most}")]
    BatchSize { what: &'static str, found: usize, least: usize, most: usize },
    #[error("tag {position} of the batch does not verify")]
    Tag { position: usize },
    #[error("tags {first} and {second} of the batch have the same key")]
    RepeatedKey { first: usize, second: usize },
    #[error("decryption share: {0}")]
    Share(String),
    #[error(transparent)]
    Corrupt(#[from] Corrupt),
    #[error("totals: {0}")]
    Totals(String),
}

impl Coded for TrusteeError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::KeyShare(_) => "bad_key_share",
            Self::Noise(_) => "bad_noise",
            Self::BatchSize { .. } => "bad_batch",
            Self::Tag { .. } => "bad_tag",
            Self::RepeatedKey { .. } => "repeated_key",
            Self::Share(_) => "bad_share",
            Self::Corrupt(_) => "corrupt_batch",
            Self::Totals(_) => "bad_totals",
        }
    }
}
