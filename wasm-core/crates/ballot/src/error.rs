use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;

/// Why rules, entries or a ballot were refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum BallotError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("ballot rules: {0}")]
    Rules(String),
    #[error("ballot entries: {0}")]
    Entries(&'static str),
    #[error("a ballot's day and bucket must be whole numbers below 2^32")]
    Header,
    #[error("ballot pad: {0}")]
    Pad(&'static str),
    #[error("ballot was made for another manifest")]
    Manifest,
    #[error("ballot proof does not verify")]
    Proof,
    #[error("tag does not verify")]
    Tag,
}

impl Coded for BallotError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::Rules(_) => "bad_rules",
            Self::Entries(_) => "bad_entries",
            Self::Header => "bad_header",
            Self::Pad(_) => "bad_pad",
            Self::Manifest => "wrong_manifest",
            Self::Proof => "bad_proof",
            Self::Tag => "bad_tag",
        }
    }
}
