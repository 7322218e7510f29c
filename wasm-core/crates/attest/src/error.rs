//! Why an input was refused.

use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;

/// Why an input was refused. No message repeats a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum AttestError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("{0} holds a value that is out of range")]
    Encoding(&'static str),
    #[error("{what} is over the limit of {limit}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("{0}")]
    Basename(&'static str),
    #[error("the TPM refused the command: {0}")]
    Command(&'static str),
    #[error("the attestation is not valid for this issuer, service, epoch and nonce")]
    Attestation,
    #[error("the join request's {0} does not verify")]
    Join(&'static str),
    #[error("the credential is not this issuer's credential for this TPM")]
    Credential,
    #[error("this vehicle is revoked")]
    Revoked,
    #[error("the revocation list is not signed by this issuer")]
    List,
    #[error("revocation list {found} is older than list {held}, which is already in use")]
    StaleList { held: u32, found: u32 },
    #[error("the frame's attestation has not been verified")]
    Unverified,
    #[error("the frame's time is outside its epoch, or too far from now")]
    Expired,
    #[error("the frame was heard before")]
    Replayed,
    #[error("the frame's signature does not verify")]
    Signature,
}

impl Coded for AttestError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::Encoding(_) => "bad_encoding",
            Self::TooLarge { .. } => "too_large",
            Self::Basename(_) => "bad_basename",
            Self::Command(_) => "bad_tpm_command",
            Self::Attestation => "bad_attestation",
            Self::Join(_) => "bad_join",
            Self::Credential => "bad_credential",
            Self::Revoked => "vehicle_revoked",
            Self::List => "bad_revocation_list",
            Self::StaleList { .. } => "stale_revocation_list",
            Self::Unverified => "unverified_frame",
            Self::Expired => "expired_frame",
            Self::Replayed => "replayed_frame",
            Self::Signature => "bad_signature",
        }
    }
}

impl AttestError {
    pub(crate) fn limit(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        if found <= limit { Ok(()) } else { Err(Self::TooLarge { what, limit }) }
    }
}
