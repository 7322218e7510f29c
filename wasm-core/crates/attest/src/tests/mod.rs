mod encodings;
mod forgeries;
mod frames;
mod hardness;
mod linking;
mod proofs;
mod revocation;
mod ring;
mod sampler;
mod vectors;

use std::sync::LazyLock;

use blindtab_group::Coded;

use crate::attestation::{self, Attestation};
use crate::coins::Coins;
use crate::host::{self, Member, Session};
use crate::params::{D, WIDTH};
use crate::proof::credential::{self, CredentialProof};
use crate::proof::key::{self, KeyProof, Witness};
use crate::ring::{Poly, Spectrum};
use crate::signature::{FRAME_KEY_BYTES, FrameSigner};
use crate::tpm::storage::Storage;
use crate::*;

fn coins(seed: u8) -> Coins {
    Coins::from_seed(&[seed; 32])
}

static ISSUER: LazyLock<Issuer> = LazyLock::new(|| Issuer::generate(&mut coins(200).0));
static OTHER_ISSUER: LazyLock<Issuer> = LazyLock::new(|| Issuer::generate(&mut coins(201).0));

fn signed_list(issuer: &Issuer, serial: u32, entries: &[Revocation]) -> Vec<u8> {
    issuer.sign_list(serial, entries, &mut coins(202).0).unwrap()
}

fn list(serial: u32, entries: &[Revocation]) -> RevocationList {
    RevocationList::new(ISSUER.public(), &signed_list(&ISSUER, serial, entries)).unwrap()
}

fn road(epoch: u64) -> Basename {
    Basename::epoch("road", epoch).unwrap()
}

fn verifier(basename: &Basename) -> Verifier {
    Verifier::new(ISSUER.public(), &list(0, &[]), basename).unwrap()
}

/// The code of a refusal.
#[track_caller]
fn code<T>(result: Result<T>) -> &'static str {
    result.err().expect("it should be refused").code()
}

fn constant(value: u64) -> Poly {
    std::iter::repeat_n(value, D).collect()
}

fn flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at] ^= 1;
    bytes
}

/// Pearson's statistic, as deviations from its mean.
fn chi_square_deviations(cells: impl Iterator<Item = (f64, f64)>) -> f64 {
    let terms: Vec<_> =
        cells.map(|(seen, expected)| (seen - expected).powi(2) / expected).collect();
    let freedom = terms.len() as f64 - 1.0;
    (terms.iter().sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
}

/// An honest vehicle that has joined.
struct Car {
    tpm: Tpm,
    member: Member,
    coins: Coins,
}

impl Car {
    fn new(seed: u8) -> Self {
        Self::of(&ISSUER, seed)
    }

    fn of(issuer: &Issuer, seed: u8) -> Self {
        let (key, mut coins) = (issuer.public(), coins(seed));
        let mut tpm = Tpm::manufacture(&mut coins.0);
        let request = host::request_join(&mut tpm, key, &[seed; 32]).unwrap();
        let list = RevocationList::new(key, &signed_list(issuer, 0, &[])).unwrap();
        let credential =
            issuer.certify(&CheckedJoin::new(key, &list, &request).unwrap(), &mut coins.0);
        Self { member: Member::new(&mut tpm, key, &credential).unwrap(), tpm, coins }
    }

    fn start(&mut self, basename: &Basename, context: &[u8]) -> Result<(Vec<u8>, Session)> {
        self.member.create(&mut self.tpm, basename, context, &mut self.coins.0)
    }

    fn attest(&mut self, basename: &Basename) -> Vec<u8> {
        self.start(basename, &[]).unwrap().0
    }

    fn pseudonym(&mut self, basename: &Basename) -> Pseudonym {
        verifier(basename).verify(&self.attest(basename), &[]).unwrap().pseudonym
    }

    fn leak(&self) -> Revocation {
        Revocation::Key(Tpm::leaked_key(&self.tpm.storage()).unwrap())
    }

    fn storage(&self) -> Storage {
        Storage::from_bytes(&self.tpm.storage()).unwrap()
    }
}

/// A prover who has broken into a car, may change any of its secrets, and skips its own checks.
struct Cheat {
    witness: Witness,
    tag: Poly,
    s: [Poly; WIDTH],
    basename: Basename,
    base: Spectrum,
    frame_key: [u8; FRAME_KEY_BYTES],
}

impl Cheat {
    fn new(car: &Car) -> Self {
        let (storage, basename) = (car.storage(), road(1));
        let errors = [storage.key_noise(), storage.pseudonym_noise(&basename)];
        Self {
            witness: Witness { key: storage.key, blinder: Poly::zero(), errors },
            tag: car.member.credential.tag.to_poly(),
            s: car.member.credential.s.clone(),
            base: basename.base().spectrum(),
            basename,
            frame_key: FrameSigner::generate(&mut coins(203)).1,
        }
    }

    fn statement(&self) -> key::Statement<'_> {
        let message = attestation::message(ISSUER.public().id(), &self.frame_key, &[]);
        key::Statement { message, basename: &self.basename, base: &self.base }
    }

    /// The first TPM proof that is `wanted`, with `shift` added to each `w'`.
    fn key_proof(&self, shift: &Poly, wanted: impl Fn(&KeyProof) -> bool) -> KeyProof {
        let statement = self.statement();
        let (prover, mut coins) = (key::Prover::new(&statement, &self.witness), coins(204));
        let mut attempts = (0..100).map(|_| {
            let (masks, images) = prover.commit(&mut coins);
            prover.respond(masks, &images.map(|[w, w_prime]| [w, w_prime + shift]))
        });
        attempts.find(wanted).expect("such a proof comes within 100 attempts")
    }

    fn valid_key_proof(&self) -> KeyProof {
        self.key_proof(&Poly::zero(), |proof| proof.verify(&self.statement()))
    }

    /// Adds the first host proof that is `wanted`.
    fn complete(&self, key: KeyProof, wanted: impl Fn(&CredentialProof) -> bool) -> Attestation {
        let statement = host_statement(&key);
        let (prover, mut coins) =
            (credential::Prover::new(&statement, &self.tag, &self.s), coins(205));
        let credential = (0..100).map(|_| prover.attempt(&mut coins)).find(wanted).unwrap();
        Attestation { frame_key: self.frame_key, key, credential }
    }

    fn attest(&self) -> Attestation {
        self.complete(self.valid_key_proof(), CredentialProof::is_short)
    }
}

fn host_statement(key: &KeyProof) -> credential::Statement<'_> {
    credential::Statement {
        issuer: ISSUER.public(),
        key_hash: &key.hash,
        commitment: &key.commitment,
    }
}

/// Verifies under a cheat's basename, without the packing that would cut large values down.
fn judge(attestation: Attestation) -> Result<Attested> {
    verifier(&road(1)).verify_proofs(attestation, &[])
}
