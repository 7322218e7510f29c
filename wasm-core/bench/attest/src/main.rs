//! Create and Verify beside one FN-DSA-512 verification.

use std::hint::black_box;

use blindtab_attest::host::{self, Member};
use blindtab_attest::{
    AttestError, Basename, CheckedJoin, FRAME_OVERHEAD, Issuer, RevocationList, Tpm, Verifier,
};
use blindtab_bench::time;
use fn_dsa::{DOMAIN_NONE, FN_DSA_LOGN_512, HASH_ID_RAW, VerifyingKey, VerifyingKey512};
use getrandom::SysRng;
use rand_core::UnwrapErr;

/// Create restarts a random number of times, so only a mean over many says what it costs.
const ROUNDS: usize = 200;
const PEER_RUNS: usize = 200;

fn main() -> Result<(), AttestError> {
    let rng = &mut UnwrapErr(SysRng);
    let issuer = Issuer::generate(rng);
    let key = issuer.public();
    let list = RevocationList::new(key, &issuer.sign_list(0, &[], rng)?)?;
    let mut tpm = Tpm::manufacture(rng);
    let join = CheckedJoin::new(key, &list, &host::request_join(&mut tpm, key, &[0; 32])?)?;
    let member = Member::new(&mut tpm, key, &issuer.certify(&join, rng))?;

    // The three take turns, so a slow spell falls on all of them.
    let (mut create, mut verify, mut peer) = (0.0, 0.0, 0.0);
    for epoch in 0..ROUNDS {
        let basename = Basename::epoch("road", epoch as u64)?;
        let (created, timing) = time(|| member.create(&mut tpm, &basename, &[], rng));
        let (attestation, mut session) = created?;
        create += timing.cpu_ms;

        let (attested, timing) =
            time(|| Verifier::new(key, &list, &basename)?.verify(&attestation, &[]));
        attested?;
        verify += timing.cpu_ms;

        // The peer gets its best case: a key that is already decoded, and the shortest message.
        let frame = session.sign(&mut tpm, 0, &[])?;
        let (message, signature) =
            frame.split_at(FRAME_OVERHEAD - fn_dsa::signature_size(FN_DSA_LOGN_512));
        let frame_key =
            VerifyingKey512::decode(&attestation[1..][..fn_dsa::vrfy_key_size(FN_DSA_LOGN_512)])
                .expect("an attestation starts with its frame key");
        let (valid, timing) = time(|| {
            (0..PEER_RUNS).all(|_| {
                frame_key.verify(black_box(signature), &DOMAIN_NONE, &HASH_ID_RAW, message)
            })
        });
        assert!(valid);
        peer += timing.cpu_ms / PEER_RUNS as f64;
    }

    let figures = serde_json::json!({
        "create_beside_fn_dsa_ms": create / ROUNDS as f64,
        "verify_beside_fn_dsa_ms": verify / ROUNDS as f64,
        "fn_dsa_verify_ms": peer / ROUNDS as f64,
        "create_vs_fn_dsa": create / peer,
        "verify_vs_fn_dsa": verify / peer,
    });
    println!("{figures}");
    Ok(())
}
