//! What the issuer, a vehicle, its TPM and a verifier read.

use std::sync::Mutex;

use blindtab_attest::host::{self, Member};
use blindtab_attest::{
    AttestError, Basename, CheckedJoin, Issuer, IssuerKey, Port, Pseudonym, Receiver, Revocation,
    RevocationList, Tpm, Verifier, Window, frame_header,
};
use zeroize::Zeroizing;

use crate::{Target, honest, keep, rng};

pub fn targets() -> Vec<Target> {
    let draws = &mut rng();
    let issuer = Issuer::generate(draws);
    let key = keep(honest(IssuerKey::from_bytes(issuer.public().as_bytes())));
    let leaked = Revocation::Key(honest(Tpm::leaked_key(&Tpm::manufacture(draws).storage())));
    let (entry, signed) = (leaked.to_bytes(), honest(issuer.sign_list(1, &[leaked], draws)));
    let list = keep(honest(RevocationList::new(key, &signed)));

    let mut tpm = Tpm::manufacture(draws);
    let request = honest(host::request_join(&mut tpm, key, &[1; 32]));
    let credential = issuer.certify(&honest(CheckedJoin::new(key, list, &request)), draws);
    let member = honest(Member::new(&mut tpm, key, &credential));
    let storage = keep(tpm.storage());
    let powered = move || honest(Tpm::power_on(storage, &mut rng()));

    let basename = keep(honest(Basename::epoch("service", 0)));
    let verifier = || honest(Verifier::new(key, list, basename));
    let (attestation, mut session) = honest(member.create(&mut tpm, basename, b"", draws));
    let frame = honest(session.sign(&mut tpm, 50, b"payload"));
    let (checker, window) = (verifier(), Window { epoch: 0..100, tolerance: 10 });
    let pseudonym = honest(checker.verify(&attestation, b"")).pseudonym.to_bytes();
    let mut receiver = Receiver::new(verifier(), window);
    honest(receiver.admit(&attestation));
    let (receiver, heard) = (Mutex::new(receiver), frame.clone());
    let mut recorder = Recorder(powered(), Vec::new());
    honest(member.create(&mut recorder, basename, b"", draws));

    let mut targets = vec![
        Target::new("issuer-key", key.as_bytes(), |input| IssuerKey::from_bytes(input).is_ok()),
        Target::new("list", &signed, move |input| {
            let _ = host::apply_list(&mut powered(), input);
            RevocationList::new(key, input).is_ok()
        })
        .strict(),
        Target::new("revocation", &entry, |input| Revocation::from_bytes(input).is_ok()),
        Target::new("join", &request, |input| CheckedJoin::new(key, list, input).is_ok()).strict(),
        Target::new("credential", &credential, move |input| {
            Member::new(&mut powered(), key, input).is_ok()
        })
        .strict(),
        Target::new("storage", storage, |input| {
            let _ = Tpm::leaked_key(input);
            Tpm::power_on(input, &mut rng()).is_ok()
        }),
        Target::new("basename", basename.as_bytes(), |input| Basename::from_bytes(input).is_ok()),
        Target::new("pseudonym", &pseudonym, |input| {
            Pseudonym::from_bytes(input).is_ok_and(|read| !read.buckets().is_empty())
        }),
        Target::new("attestation", &attestation, move |input| checker.verify(input, b"").is_ok())
            .strict(),
        // The good frame counts only once, and is then a replay.
        Target::new("frame", &frame, move |input| {
            let _ = frame_header(input);
            honest(receiver.lock()).check(input, 50).is_ok() || input == heard
        })
        .strict(),
    ];
    let commands = keep(recorder.1);
    targets.extend(commands.iter().enumerate().take(3).map(|(step, command)| {
        Target::new(&format!("tpm-command-{step}"), command, move |input| {
            let mut tpm = powered();
            commands[..step].iter().for_each(|earlier| drop(honest(tpm.execute(earlier))));
            tpm.execute(input).is_ok()
        })
    }));
    targets
}

/// A TPM that notes the commands of its host.
struct Recorder(Tpm, Vec<Vec<u8>>);

impl Port for Recorder {
    fn execute(&mut self, command: &[u8]) -> Result<Zeroizing<Vec<u8>>, AttestError> {
        self.1.push(command.to_vec());
        self.0.execute(command)
    }
}
