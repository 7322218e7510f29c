//! What a trustee does for an epoch and for a full batch, beside N multiplications of the base point.

use std::hint::black_box;

use blindtab_ballot::noise::{NoiseSeed, NoiseTerms};
use blindtab_ballot::trustee::{Batch, EpochSeed, Holder, check_decryption_share};
use blindtab_ballot::{Layout, Origin, Rules, Settings, Tag, trustee};
use blindtab_bench::{fastest, option, threads};
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use serde_json::{Value, json};

const BALLOTS: u32 = 1 << 14;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Outcome<()> {
    let ads = option("--ads").unwrap_or(4096) as u32;
    println!("{}", threads(1).install(|| measure(ads))?);
    Ok(())
}

fn measure(ads: u32) -> Outcome<Value> {
    let (layout, max_batch) = (Layout::Full, BALLOTS);
    let settings = Settings { ads, layout, trustees: 1, max_batch, view_sigma: 32, flag_sigma: 8 };
    let (rules, rng) = (&Rules::new(settings)?, &mut ChaCha20Rng::seed_from_u64(1));
    let (seed, noise) = (EpochSeed::from_bytes(&[1; 32])?, NoiseSeed::from_bytes(&[2; 32])?);
    let holder = Holder { context: [3; 32], signer: [4; 32] };
    let key_share = seed.key_share(rules, &holder);
    let keys = &trustee::combine_key_shares(rules, &[&key_share])?;

    let (manifest_id, origin) = ([5; 32], Origin::Ballot { day: 20_000, bucket: 0 });
    let terms = NoiseTerms { rules, manifest_id, keys, trustee: 0, serial: [6; 16] };
    let mut tags = vec![(terms.origin(), noise.ballot(&terms)?.tag)];
    for _ in 0..BALLOTS {
        tags.push((origin, Tag::prove(&manifest_id, &origin, &Scalar::random(rng), rng)));
    }
    let batch = Batch { manifest_id, tags };
    let checked = batch.check(rng)?;
    let share = seed.decryption_share(rules, &key_share, &checked)?;
    let scalars: Vec<_> = (0..rules.ciphertexts()).map(|_| Scalar::random(rng)).collect();

    let [answer, baseline] = fastest(
        15,
        [
            &mut || {
                assert!(seed.decryption_share(rules, &key_share, &checked).as_ref() == Ok(&share))
            },
            &mut || scalars.iter().for_each(|k| _ = black_box(RistrettoPoint::mul_base(k))),
        ],
    );
    let [check_tags, make_noise, make_keys, check_share] = fastest(
        3,
        [
            &mut || assert!(batch.check(rng).is_ok()),
            &mut || assert!(noise.ballot(&terms).is_ok()),
            &mut || assert!(seed.key_share(rules, &holder) == key_share),
            &mut || assert!(check_decryption_share(rules, &key_share, &batch, &share).is_ok()),
        ],
    );
    Ok(json!({
        "share_vs_mul_base": answer.cpu_ms / baseline.cpu_ms,
        "noise_vs_mul_base": make_noise.cpu_ms / baseline.cpu_ms,
        "ads": ads,
        "ballots": BALLOTS,
        "share_ms": answer.cpu_ms,
        "mul_base_ms": baseline.cpu_ms,
        "check_tags_ms": check_tags.cpu_ms,
        "noise_ballot_ms": make_noise.cpu_ms,
        "key_share_ms": make_keys.cpu_ms,
        "check_share_ms": check_share.cpu_ms,
        "share_bytes": share.len(),
    }))
}
