//! A vehicle: its TPM, and its host's half of each step.

use blindtab_attest::{self as attest, Basename, Port, host};
use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, refusal, rng, whole};
use rand_core::Rng;

use crate::issuer::IssuerKey;

/// A software TPM that is switched on.
#[export]
pub struct Tpm {
    inner: attest::Tpm,
}

#[export]
impl Tpm {
    /// Starts from saved storage. Without any, it is a new TPM.
    pub fn new(storage: Option<Uint8Array>) -> Result<Self> {
        let inner = match storage.map(|storage| storage.to_vec()) {
            Some(storage) => attest::Tpm::power_on(&storage, &mut rng()).map_err(coded)?,
            None => attest::Tpm::manufacture(&mut rng()),
        };
        Ok(Self { inner })
    }

    /// Its secrets. Save them after a Join and after each list.
    pub fn storage(&self) -> Uint8Array {
        bytes(self.inner.storage())
    }

    /// Runs one command, and returns its reply.
    pub fn execute(&mut self, command: &[u8]) -> Result<Uint8Array> {
        self.inner.execute(command).map(bytes).map_err(coded)
    }
}

/// The public key by which an issuer enrols a TPM.
#[export]
pub fn endorsement_key(tpm: &mut Tpm) -> Result<Uint8Array> {
    host::endorsement_key(&mut tpm.inner).map(bytes).map_err(coded)
}

/// A TPM's answer to an issuer's nonce.
#[export]
pub fn request_join(tpm: &mut Tpm, issuer: &IssuerKey, nonce: &[u8]) -> Result<Uint8Array> {
    let nonce =
        nonce.try_into().map_err(|_| refusal("bad_length", "a nonce has 32 bytes".into()))?;
    host::request_join(&mut tpm.inner, &issuer.inner, nonce).map(bytes).map_err(coded)
}

/// Shows a TPM a signed list, and returns whether it has stopped.
#[export]
pub fn apply_list(tpm: &mut Tpm, list: &[u8]) -> Result<bool> {
    host::apply_list(&mut tpm.inner, list).map_err(coded)
}

/// The basename of one epoch of one service.
#[export]
pub fn epoch_basename(service: String, epoch: f64) -> Result<Uint8Array> {
    Ok(bytes(Basename::epoch(&service, whole("the epoch", epoch)?).map_err(coded)?.as_bytes()))
}

/// A fresh basename, for one attestation that links to nothing.
#[export]
pub fn one_off_basename() -> Uint8Array {
    let mut random = [0; 32];
    rng().fill_bytes(&mut random);
    bytes(Basename::one_off(&random).as_bytes())
}

/// A host whose credential is checked.
#[export]
pub struct Member {
    inner: host::Member,
}

#[export]
impl Member {
    /// Checks that the credential is this issuer's, on this TPM's key.
    pub fn new(tpm: &mut Tpm, issuer: &IssuerKey, credential: &[u8]) -> Result<Self> {
        let inner = host::Member::new(&mut tpm.inner, &issuer.inner, credential).map_err(coded)?;
        Ok(Self { inner })
    }

    /// Create. `context` is the verifier's nonce, or empty.
    pub fn create(&self, tpm: &mut Tpm, basename: &[u8], context: &[u8]) -> Result<Session> {
        let basename = Basename::from_bytes(basename).map_err(coded)?;
        let created = self.inner.create(&mut tpm.inner, &basename, context, &mut rng());
        created.map(|(attestation, inner)| Session { attestation, inner }).map_err(coded)
    }
}

/// An attestation, and the signing of frames under it.
#[export]
pub struct Session {
    attestation: Vec<u8>,
    inner: host::Session,
}

#[export]
impl Session {
    /// What receivers must verify before the frames count.
    pub fn attestation(&self) -> Uint8Array {
        bytes(&self.attestation)
    }

    /// The attestation's id.
    pub fn id(&self) -> Uint8Array {
        bytes(self.inner.id())
    }

    /// A frame dated `time`, in Unix milliseconds.
    pub fn sign(&mut self, tpm: &mut Tpm, time: f64, payload: &[u8]) -> Result<Uint8Array> {
        self.inner.sign(&mut tpm.inner, whole("the time", time)?, payload).map(bytes).map_err(coded)
    }
}
