//! Frozen bytes of one small epoch. The addon's tests read the same file.

use blindtab_ballot::Settings;
use serde_json::json;

use super::committee::{Committee, MANIFEST, NOISED, holder, noise_seed_bytes, seed_bytes};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/trustees.json");

#[test]
fn an_epoch_gives_the_frozen_bytes() {
    let committee = Committee::new(Settings { ads: 2, trustees: 2, ..NOISED });
    let counts = [[3, 1, 0, 1, 1, 0, 1, 0], [1, 0, 1, 0, 0, 0, 0, 1]];
    let ballot = committee.encrypt(1, &counts);
    let mut tally = ballot.clone();
    (0..2).for_each(|trustee| committee.add_noise(&mut tally, trustee));
    let shares = committee.answer(&tally.batch).unwrap();

    let trustees = [0, 1].map(|t| {
        let noise = committee.noise(t as u32);
        json!({
            "signer": hex::encode(holder(t).signer),
            "seed": hex::encode(seed_bytes(t)),
            "keyShare": hex::encode(&committee.key_shares[t]),
            "serial": hex::encode(committee.terms(t as u32).serial),
            "noiseSeed": hex::encode(noise_seed_bytes(t as u32)),
            "noiseTag": hex::encode(noise.tag.as_bytes()),
            "noiseSum": hex::encode(noise.sum),
            "share": hex::encode(&shares[t]),
        })
    });
    let settings = committee.rules.settings();
    let vector = json!({
        "rules": {
            "ads": settings.ads,
            "layout": "full",
            "trustees": settings.trustees,
            "maxBatch": settings.max_batch,
            "viewSigma": settings.view_sigma,
            "flagSigma": settings.flag_sigma,
        },
        "context": hex::encode(holder(0).context),
        "manifestId": hex::encode(MANIFEST),
        "keys": hex::encode(&committee.keys),
        "trustees": trustees,
        "ballot": {
            "day": 20_000,
            "bucket": 3,
            "counts": counts.as_flattened(),
            "tag": hex::encode(ballot.batch.tags[0].1.as_bytes()),
            "sum": hex::encode(ballot.sum.to_bytes()),
        },
        "totals": committee.open(&tally, 1).unwrap().as_flattened(),
    });
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(PATH, format!("{vector:#}\n")).unwrap();
    }
    let frozen = std::fs::read_to_string(PATH).unwrap();
    assert_eq!(vector, serde_json::from_str::<serde_json::Value>(&frozen).unwrap());
}
