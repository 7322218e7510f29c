//! Verify, for attestations.

use crate::attestation::{self, Attestation};
use crate::proof::{credential, key};
use crate::revocation::Screen;
use crate::signature::FrameKey;
use crate::{AttestError, Basename, IssuerKey, Pseudonym, Result, RevocationList};

/// What a valid attestation establishes.
pub struct Attested {
    /// The device's pseudonym under the verifier's basename.
    pub pseudonym: Pseudonym,
    pub(crate) frame_key: FrameKey,
}

/// Verifies attestations under one issuer and one basename.
pub struct Verifier {
    issuer: IssuerKey,
    screen: Screen,
}

impl Verifier {
    /// The basename comes from the verifier's own policy. Only a one-off comes from the sender.
    pub fn new(issuer: &IssuerKey, list: &RevocationList, basename: &Basename) -> Result<Self> {
        list.check_issuer(issuer)?;
        Ok(Self { issuer: issuer.clone(), screen: Screen::new(basename, list) })
    }

    /// Moves to a later list.
    pub fn update(&mut self, list: &RevocationList) -> Result<()> {
        list.check_issuer(&self.issuer)?;
        list.check_follows(self.screen.serial())?;
        self.screen = Screen::new(self.screen.basename(), list);
        Ok(())
    }

    /// Checks both proofs and the list. `context` is the nonce that was asked for, or empty.
    pub fn verify(&self, attestation: &[u8], context: &[u8]) -> Result<Attested> {
        self.screen.basename().check_context(context)?;
        let attested = self.verify_proofs(Attestation::from_bytes(attestation)?, context)?;
        self.check_listed(&attested.pseudonym)?;
        Ok(attested)
    }

    /// Refuses a pseudonym that the current list revokes.
    pub fn check_listed(&self, pseudonym: &Pseudonym) -> Result<()> {
        self.screen.check(pseudonym)
    }

    pub(crate) fn verify_proofs(
        &self,
        attestation: Attestation,
        context: &[u8],
    ) -> Result<Attested> {
        let Attestation { frame_key, key, credential } = attestation;
        let message = attestation::message(self.issuer.id(), &frame_key, context);
        let frame_key = FrameKey::decode(&frame_key)?;
        let (basename, base) = (self.screen.basename(), self.screen.base());
        let certified = credential::Statement {
            issuer: &self.issuer,
            key_hash: &key.hash,
            commitment: &key.commitment,
        };
        if key.verify(&key::Statement { message, basename, base }) && credential.verify(&certified)
        {
            Ok(Attested { pseudonym: Pseudonym(key.pseudonym), frame_key })
        } else {
            Err(AttestError::Attestation)
        }
    }
}
