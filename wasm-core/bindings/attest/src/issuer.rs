//! The issuer, and what it publishes.

use blindtab_attest::{self as attest, Basename, Pseudonym, Revocation};
use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, rng};

/// An issuer's public key.
#[export]
pub struct IssuerKey {
    pub(crate) inner: attest::IssuerKey,
}

#[export]
impl IssuerKey {
    /// Reads one.
    pub fn new(encoded: &[u8]) -> Result<Self> {
        Ok(Self { inner: attest::IssuerKey::from_bytes(encoded).map_err(coded)? })
    }

    /// What everyone pins.
    pub fn id(&self) -> Uint8Array {
        bytes(self.inner.id())
    }
}

/// A revocation list whose signature holds.
#[export]
pub struct RevocationList {
    pub(crate) inner: attest::RevocationList,
}

#[export]
impl RevocationList {
    /// Verifies one.
    pub fn new(issuer: &IssuerKey, signed: &[u8]) -> Result<Self> {
        Ok(Self { inner: attest::RevocationList::new(&issuer.inner, signed).map_err(coded)? })
    }

    /// Rises with each list.
    pub fn serial(&self) -> u32 {
        self.inner.serial()
    }

    /// How many keys and pseudonyms it lists.
    pub fn entries(&self) -> u32 {
        self.inner.entries().len() as u32
    }
}

/// A join request whose signature and proof hold, from a key that is not listed.
#[export]
pub struct CheckedJoin {
    inner: attest::CheckedJoin,
}

#[export]
impl CheckedJoin {
    /// Verifies one.
    pub fn new(issuer: &IssuerKey, list: &RevocationList, request: &[u8]) -> Result<Self> {
        let inner = attest::CheckedJoin::new(&issuer.inner, &list.inner, request).map_err(coded)?;
        Ok(Self { inner })
    }

    /// It must be enrolled and unused.
    pub fn endorsement_key(&self) -> Uint8Array {
        bytes(&self.inner.endorsement_key)
    }

    /// It must be the issuer's own and unused.
    pub fn nonce(&self) -> Uint8Array {
        bytes(self.inner.nonce)
    }

    /// The same for a retry, and different for a second key.
    pub fn key_hash(&self) -> Uint8Array {
        bytes(self.inner.key_hash())
    }
}

/// Setup: the secret of a new issuer.
#[export]
pub fn new_issuer_secret() -> Uint8Array {
    bytes(attest::Issuer::generate(&mut rng()).to_secret())
}

/// An issuer with its secrets.
#[export]
pub struct Issuer {
    inner: attest::Issuer,
}

#[export]
impl Issuer {
    /// Opens one.
    pub fn new(secret: &[u8]) -> Result<Self> {
        Ok(Self { inner: attest::Issuer::from_secret(secret).map_err(coded)? })
    }

    /// The encoded public key.
    pub fn public_key(&self) -> Uint8Array {
        bytes(self.inner.public().as_bytes())
    }

    /// A credential under a fresh tag.
    pub fn certify(&self, join: &CheckedJoin) -> Uint8Array {
        bytes(self.inner.certify(&join.inner, &mut rng()))
    }

    /// Signs a whole list.
    pub fn sign_list(&self, serial: u32, entries: Vec<Uint8Array>) -> Result<Uint8Array> {
        let entries = entries.iter().map(|entry| entry.to_vec());
        let entries = entries.map(|entry| Revocation::from_bytes(&entry));
        let entries = entries.collect::<std::result::Result<Vec<_>, _>>().map_err(coded)?;
        self.inner.sign_list(serial, &entries, &mut rng()).map(bytes).map_err(coded)
    }
}

/// The list entry for the key in a TPM's leaked storage.
#[export]
pub fn key_revocation(storage: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(Revocation::Key(attest::Tpm::leaked_key(storage).map_err(coded)?).to_bytes()))
}

/// The list entry for a verified pseudonym.
#[export]
pub fn pseudonym_revocation(basename: &[u8], pseudonym: &[u8]) -> Result<Uint8Array> {
    let basename = Basename::from_bytes(basename).map_err(coded)?;
    let pseudonym = Pseudonym::from_bytes(pseudonym).map_err(coded)?;
    Ok(bytes(Revocation::Pseudonym(basename, pseudonym).to_bytes()))
}
