//! The vehicle's host computer. It holds the credential, and reaches its TPM only through a [`Port`].

use blindtab_group::codec::Reader;
use rand_core::CryptoRng;

use crate::attestation::Attestation;
use crate::coins::Coins;
use crate::credential::Credential;
use crate::frame::Message;
use crate::proof::credential::{Prover, Statement};
use crate::proof::key::KeyProof;
use crate::ring::Poly;
use crate::signature::LongKey;
use crate::tpm::command::Command;
use crate::wire::ReadFields;
use crate::{AttestError, Basename, Digest, IssuerKey, Port, Result, attestation_id};

const REPLY: &str = "the TPM's reply";

fn identify(tpm: &mut dyn Port) -> Result<(LongKey, Poly)> {
    let reply = tpm.execute(&Command::Identify.to_bytes())?;
    let mut reader = Reader::new(REPLY, &reply);
    let identity = (*reader.array()?, reader.poly(REPLY)?);
    reader.finish()?;
    Ok(identity)
}

/// The public key by which an issuer enrols this TPM.
pub fn endorsement_key(tpm: &mut dyn Port) -> Result<Vec<u8>> {
    Ok(identify(tpm)?.0.to_vec())
}

/// The answer to an issuer's nonce.
pub fn request_join(tpm: &mut dyn Port, issuer: &IssuerKey, nonce: &Digest) -> Result<Vec<u8>> {
    Ok(tpm.execute(&Command::Join { issuer_key: issuer.as_bytes(), nonce }.to_bytes())?.to_vec())
}

/// Shows the TPM a revocation list, and returns whether it has stopped.
pub fn apply_list(tpm: &mut dyn Port, list: &[u8]) -> Result<bool> {
    Ok(*tpm.execute(&Command::ApplyList { list }.to_bytes())? != [0])
}

/// A host whose credential is checked.
pub struct Member {
    issuer: IssuerKey,
    pub(crate) credential: Credential,
}

impl Member {
    /// Checks that the credential is this issuer's, on this TPM's key.
    pub fn new(tpm: &mut dyn Port, issuer: &IssuerKey, credential: &[u8]) -> Result<Self> {
        let credential = Credential::from_bytes(credential)?;
        if !credential.certifies(issuer, &identify(tpm)?.1) {
            return Err(AttestError::Credential);
        }
        Ok(Self { issuer: issuer.clone(), credential })
    }

    /// Create: an attestation, and the session in which frames are signed under it.
    pub fn create(
        &self,
        tpm: &mut dyn Port,
        basename: &Basename,
        context: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<(Vec<u8>, Session)> {
        let reply =
            tpm.execute(&Command::Create { basename: basename.as_bytes(), context }.to_bytes())?;
        let mut reader = Reader::new(REPLY, &reply);
        let (handle, frame_key, key) =
            (reader.u32()?, *reader.array()?, KeyProof::read(&mut reader)?);
        // C = u_T + ρ₀ + a·ρ₁, so adding ρ makes the credential one on C.
        let mut s = self.credential.s.clone();
        for s in &mut s[..2] {
            *s = reader.ternary(REPLY)? + s;
        }
        reader.finish()?;

        let statement =
            Statement { issuer: &self.issuer, key_hash: &key.hash, commitment: &key.commitment };
        let credential =
            Prover::new(&statement, &self.credential.tag.to_poly(), &s).prove(&mut Coins::new(rng));
        let attestation = Attestation { frame_key, key, credential }.to_bytes();
        let session = Session { handle, id: attestation_id(&attestation), counter: 0 };
        Ok((attestation, session))
    }
}

/// Signs frames under one attestation.
pub struct Session {
    handle: u32,
    id: Digest,
    counter: u32,
}

impl Session {
    /// The attestation's id.
    pub fn id(&self) -> &Digest {
        &self.id
    }

    /// Sign: a frame dated `time`, in Unix milliseconds.
    pub fn sign(&mut self, tpm: &mut dyn Port, time: u64, payload: &[u8]) -> Result<Vec<u8>> {
        let exhausted =
            AttestError::TooLarge { what: "the number of frames", limit: u32::MAX as usize };
        let next = self.counter.checked_add(1).ok_or(exhausted)?;
        let mut frame =
            Message { attestation: self.id, time, counter: self.counter, payload }.to_bytes()?;
        let signature =
            tpm.execute(&Command::Sign { handle: self.handle, message: &frame }.to_bytes())?;
        frame.extend(signature.iter());
        self.counter = next;
        Ok(frame)
    }
}
