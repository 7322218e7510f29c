//! The `voprf` suite beside Brave's `challenge-bypass-ristretto`, on one thread.

use std::error::Error;
use std::hint::black_box;

use blindtab_bench::fastest;
use blindtab_group::codec::Reader;
use blindtab_token::{Blind, Evaluation, SecretKey, voprf};
use blindtab_toll::issue::{self, Request};
use blindtab_toll::{Holder, Key, Scheme, Suite, Terms, Verifier};
use challenge_bypass_ristretto::voprf::{BatchDLEQProof, BlindedToken, SigningKey, Token};
use peer_rand::rand_core::SeedableRng as _;
use peer_sha2::Sha512;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

const BATCH: usize = 100;
const ROUNDS: usize = 100;
const HONEST: &str = "every party is honest";

fn main() -> Result<(), Box<dyn Error>> {
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    let (secret, public_key) = Suite::Voprf.generate(rng)?;
    let key = Key::new(Terms {
        scheme: Scheme::Basic,
        suite: Suite::Voprf,
        public_key,
        price_class: "car".into(),
        price: 1,
        not_before: 0,
        not_after: 1,
    })?;
    let holder = Holder::new(&[1; 32], "A")?;
    let request = issue::request(&key, &holder, 0, BATCH)?;
    let reply = Request::from_bytes(&key, "A", &request)?.sign(&secret, rng)?;
    let (ids, proofs) =
        (holder.ids(&key, 0, BATCH)?, issue::finish(&key, &holder, 0, BATCH, &reply)?);
    let tokens: Vec<_> = ids.iter().zip(proofs.iter().map(Vec::as_slice)).collect();
    let verifier = Verifier::new(&key, Some(&secret))?;

    // The primitive alone, which is what the peer's finalize covers.
    let bare_key = SecretKey::from_bytes(&secret)?;
    let (bare_public, blinds) = (bare_key.public_key(), voprf::blind(&ids, rng)?);
    let blinded: Vec<_> = blinds.iter().map(Blind::element).collect();
    let mut bare_reply = Vec::new();
    voprf::blind_evaluate(&bare_key, &blinded, rng)?.write(&mut bare_reply);

    let peer_rng = peer_rand::ChaCha20Rng::seed_from_u64;
    let peer_key = SigningKey::random(&mut peer_rng(1));
    let peer_tokens: Vec<_> =
        (0..BATCH as u64).map(|seed| Token::random::<Sha512, _>(&mut peer_rng(seed))).collect();
    let peer_blinded: Vec<BlindedToken> = peer_tokens.iter().map(Token::blind).collect();
    let peer_sign = || {
        let signed: Vec<_> =
            peer_blinded.iter().map(|own| peer_key.sign(own).expect(HONEST)).collect();
        let proof =
            BatchDLEQProof::new::<Sha512, _>(&mut peer_rng(1), &peer_blinded, &signed, &peer_key);
        (signed, proof.expect(HONEST))
    };
    let (peer_signed, peer_proof) = peer_sign();
    let peer_finalize = || {
        let (blinded, key) = (&peer_blinded, &peer_key.public_key);
        peer_proof
            .verify_and_unblind::<Sha512, _>(&peer_tokens, blinded, &peer_signed, key)
            .expect(HONEST)
    };
    let peer_unblinded = peer_finalize();

    let [sign, peer_sign, verify, verify_batch, peer_verify, finalize, finish, peer_finalize] =
        fastest(
            ROUNDS,
            [
                &mut || {
                    let request = Request::from_bytes(&key, "A", &request).expect(HONEST);
                    black_box(request.sign(&secret, rng).expect(HONEST));
                },
                &mut || drop(black_box(peer_sign())),
                &mut || assert!(tokens.chunks(1).all(|one| verifier.verify(one) == Ok(vec![true]))),
                &mut || assert_eq!(verifier.verify(&tokens), Ok(vec![true; BATCH])),
                // Its redemption goes on to check an HMAC, which is left out in its favour.
                &mut || {
                    for token in &peer_unblinded {
                        let again = peer_key.rederive_unblinded_token(&token.t);
                        black_box(again.derive_verification_key::<Sha512>());
                    }
                },
                &mut || {
                    let reader = &mut Reader::new("reply", &bare_reply);
                    let evaluation = Evaluation::read(reader, BATCH).expect(HONEST);
                    black_box(voprf::finalize(bare_public, &blinds, &evaluation).expect(HONEST));
                },
                &mut || {
                    drop(black_box(issue::finish(&key, &holder, 0, BATCH, &reply).expect(HONEST)))
                },
                &mut || drop(black_box(peer_finalize())),
            ],
        )
        .map(|timing| timing.cpu_ms / BATCH as f64);

    let figures = serde_json::json!({
        "sign_vs_peer": sign / peer_sign,
        "verify_vs_peer": verify / peer_verify,
        "batch_verify_vs_peer": verify_batch / peer_verify,
        "finalize_vs_peer": finalize / peer_finalize,
        "wallet_finish_vs_peer": finish / peer_finalize,
        "batch": BATCH,
        "sign_ms": sign,
        "peer_sign_ms": peer_sign,
        "verify_ms": verify,
        "batch_verify_ms": verify_batch,
        "peer_verify_ms": peer_verify,
        "finalize_ms": finalize,
        "wallet_finish_ms": finish,
        "peer_finalize_ms": peer_finalize,
    });
    println!("{figures}");
    Ok(())
}
