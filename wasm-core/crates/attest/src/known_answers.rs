//! A self-test: the whole protocol from a fixed seed.

use blindtab_group::sha256;

use crate::coins::Coins;
use crate::crs::{A, U, constant};
use crate::host::{self, Member};
use crate::ring::product;
use crate::xof::sparse_challenge;
use crate::{
    Basename, CheckedJoin, Issuer, Receiver, Result, Revocation, RevocationList, Tpm, Verifier,
    Window,
};

/// Named values that every build must agree on, to the bit. `vectors/attest.json` holds them.
pub fn known_answers() -> Result<Vec<(&'static str, String)>> {
    let rng = &mut Coins::from_seed(&[0; 32]).0;
    let issuer = Issuer::generate(rng);
    let key = issuer.public();
    let leaked = Revocation::Key(Tpm::leaked_key(&Tpm::manufacture(rng).storage())?);
    let signed_list = issuer.sign_list(1, &[leaked], rng)?;
    let list = RevocationList::new(key, &signed_list)?;

    let mut tpm = Tpm::manufacture(rng);
    let request = host::request_join(&mut tpm, key, &[1; 32])?;
    let credential = issuer.certify(&CheckedJoin::new(key, &list, &request)?, rng);
    let basename = Basename::epoch("road", 7)?;
    let (attestation, mut session) =
        Member::new(&mut tpm, key, &credential)?.create(&mut tpm, &basename, &[], rng)?;
    let frame = session.sign(&mut tpm, 7500, b"braking")?;

    let window = Window { epoch: 7000..8000, tolerance: 0 };
    let mut receiver = Receiver::new(Verifier::new(key, &list, &basename)?, window);
    receiver.admit(&attestation)?;
    receiver.check(&frame, 7500)?;

    let hash = |bytes: &[u8]| hex::encode(sha256(bytes));
    Ok(vec![
        ("a", constant(0).0[0].to_string()),
        ("aTimesU", product(&A, &U.spectrum()).0[0].to_string()),
        ("challenge", sparse_challenge(&[0; 32]).map(|word| word.0.to_string()).join(" ")),
        ("issuerId", hex::encode(key.id())),
        ("issuerKeySha256", hash(key.as_bytes())),
        ("listSha256", hash(&signed_list)),
        ("storageSha256", hash(&tpm.storage())),
        ("joinRequestSha256", hash(&request)),
        ("credentialSha256", hash(&credential)),
        ("attestationSha256", hash(&attestation)),
        ("frame", hex::encode(frame)),
    ])
}
