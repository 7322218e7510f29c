//! A software TPM. The host reaches it only through [`Port`], in bytes, and no reply holds its seed,
//! its key or a signing key. Hardware could take its place behind the same trait.

pub mod command;
pub mod storage;

use std::collections::VecDeque;

use rand_core::CryptoRng;
use zeroize::Zeroizing;

use self::command::Command;
use self::storage::{Stage, Storage};
use crate::coins::Coins;
use crate::join::{self, JoinRequest};
use crate::proof::key::{KeyProof, Prover, Statement, Witness};
use crate::ring::Poly;
use crate::signature::{FRAME_KEY_BYTES, FrameSigner, Purpose};
use crate::wire::{TERNARY_BITS, WriteFields, packed_bytes};
use crate::{
    AttestError, Basename, Digest, IssuerKey, LeakedKey, Result, Revocation, RevocationList,
    attestation,
};

/// A TPM holds this many frame keys. One more pushes out the one that has gone unused longest.
const FRAME_KEYS: usize = 16;

/// All that a host can do with a TPM.
pub trait Port {
    /// Runs one command, and returns its reply.
    fn execute(&mut self, command: &[u8]) -> Result<Zeroizing<Vec<u8>>>;
}

/// A TPM that is switched on.
pub struct Tpm {
    storage: Storage,
    coins: Coins,
    frame_keys: VecDeque<(u32, FrameSigner)>,
    handles: u32,
}

impl Port for Tpm {
    fn execute(&mut self, command: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        let reply = match Command::from_bytes(command)? {
            Command::Identify => Ok(self.identify()),
            Command::Join { issuer_key, nonce } => {
                self.join(&IssuerKey::from_bytes(issuer_key)?, nonce)
            }
            Command::Create { basename, context } => {
                self.create(&Basename::from_bytes(basename)?, context)
            }
            Command::Sign { handle, message } => self.sign(handle, message),
            Command::ApplyList { list } => self.apply_list(list),
        };
        reply.map(Zeroizing::new)
    }
}

impl Tpm {
    /// A new TPM, with a new endorsement key.
    pub fn manufacture(rng: &mut impl CryptoRng) -> Self {
        let mut coins = Coins::new(rng);
        Self {
            storage: Storage::generate(&mut coins),
            coins,
            frame_keys: VecDeque::new(),
            handles: 0,
        }
    }

    /// Starts from [`Tpm::storage`]. Frame keys do not outlast a restart.
    pub fn power_on(storage: &[u8], rng: &mut impl CryptoRng) -> Result<Self> {
        let storage = Storage::from_bytes(storage)?;
        Ok(Self { storage, coins: Coins::new(rng), frame_keys: VecDeque::new(), handles: 0 })
    }

    /// What hardware would keep on the chip. Save it after a Join and after each list.
    pub fn storage(&self) -> Zeroizing<Vec<u8>> {
        self.storage.to_bytes()
    }

    /// The key in a TPM's storage that has got out.
    pub fn leaked_key(storage: &[u8]) -> Result<LeakedKey> {
        Ok(LeakedKey::new(&Storage::from_bytes(storage)?.key))
    }

    fn identify(&self) -> Vec<u8> {
        let mut reply = self.storage.endorsement.public().to_vec();
        reply.poly(&self.storage.public_key());
        reply
    }

    fn check_joined(&self) -> Result<()> {
        match self.storage.stage {
            Stage::New => Err(AttestError::Command("it has not joined an issuer")),
            Stage::Joined => Ok(()),
            Stage::Stopped => Err(AttestError::Revoked),
        }
    }

    fn prove(&mut self, basename: &Basename, message: Digest, rho: &[Poly; 2]) -> KeyProof {
        let statement = Statement { message, basename, base: &basename.base().spectrum() };
        let witness = Witness {
            key: self.storage.key.clone(),
            blinder: rho[1].clone(),
            errors: [self.storage.key_noise() + &rho[0], self.storage.pseudonym_noise(basename)],
        };
        Prover::new(&statement, &witness).prove(&mut self.coins)
    }

    fn join(&mut self, issuer: &IssuerKey, nonce: &Digest) -> Result<Vec<u8>> {
        let storage = &mut self.storage;
        if storage.stage == Stage::Stopped {
            return Err(AttestError::Revoked);
        }
        if storage.issuer != *issuer.id() {
            (storage.issuer, storage.list_key, storage.serial) =
                (*issuer.id(), *issuer.list_key(), 0);
        }
        storage.stage = Stage::Joined;

        let endorsement_key = storage.endorsement.public();
        let message = join::message(issuer.id(), nonce, &endorsement_key);
        let proof =
            self.prove(&Basename::join(issuer.id()), message, &[Poly::zero(), Poly::zero()]);
        let signature = self.storage.endorsement.sign(Purpose::Join, &proof.hash, &mut self.coins);
        Ok(JoinRequest { endorsement_key, nonce: *nonce, proof, signature }.to_bytes())
    }

    fn create(&mut self, basename: &Basename, context: &[u8]) -> Result<Vec<u8>> {
        self.check_joined()?;
        basename.check_context(context)?;
        let (signer, frame_key) = FrameSigner::generate(&mut self.coins);
        let rho = [self.coins.ternary(), self.coins.ternary()];
        let message = attestation::message(&self.storage.issuer, &frame_key, context);
        let proof = self.prove(basename, message, &rho);

        self.handles = self.handles.wrapping_add(1);
        self.frame_keys.truncate(FRAME_KEYS - 1);
        self.frame_keys.push_front((self.handles, signer));

        let length = 4 + FRAME_KEY_BYTES + KeyProof::BYTES + 2 * packed_bytes(TERNARY_BITS);
        let mut reply = Vec::with_capacity(length);
        reply.extend(self.handles.to_le_bytes());
        reply.extend(frame_key);
        proof.write(&mut reply);
        rho.iter().for_each(|rho| reply.packed(rho, TERNARY_BITS));
        Ok(reply)
    }

    fn sign(&mut self, handle: u32, message: &[u8]) -> Result<Vec<u8>> {
        self.check_joined()?;
        let place = self.frame_keys.iter().position(|(held, _)| *held == handle);
        let found = place.and_then(|place| self.frame_keys.remove(place));
        let (_, mut signer) =
            found.ok_or(AttestError::Command("it no longer holds that frame key"))?;
        let signature = signer.sign(message, &mut self.coins);
        self.frame_keys.push_front((handle, signer));
        Ok(signature.to_vec())
    }

    fn apply_list(&mut self, list: &[u8]) -> Result<Vec<u8>> {
        let storage = &mut self.storage;
        let list = RevocationList::signed_by(&storage.issuer, &storage.list_key, list)?;
        list.check_follows(storage.serial)?;
        storage.serial = list.serial();

        // A host can have any list signed, by joining an issuer of its own. So entries are compared
        // with the pseudonym, which it may know: where Link fails on `P·e` would show the noise.
        let is_own = |entry: &Revocation| {
            matches!(entry, Revocation::Pseudonym(basename, listed)
                if listed.links(&storage.pseudonym(basename)))
        };
        if list.entries().iter().any(is_own) {
            storage.stage = Stage::Stopped;
            self.frame_keys.clear();
        }
        Ok(vec![u8::from(storage.stage == Stage::Stopped)])
    }
}
