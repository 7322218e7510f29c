use blindtab_ballot::{Entry, Layout, PadSecret};
use blindtab_group::sha256;
use serde_json::{Value, json};

use crate::network::{HEADER, Network, seeded};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../vectors/ballot.json");

fn case(name: &str, layout: Layout) -> Value {
    let network = Network::new(5, layout);
    let (rules, keys, settings) = (&network.rules, &network.keys, network.rules.settings());
    let entry = Entry::parse(3.0, 2.0, true, ["search", "first", "repeat"]).unwrap();
    let secret = PadSecret::generate(&mut seeded(1));
    let slice = |index| hex::encode(sha256(&secret.slice(rules, keys, index).unwrap()));
    let ballot = network.seal(1, &[entry]).unwrap();
    let verified = network.verify_all(std::slice::from_ref(&ballot));
    network.assert_holds(&verified, &[entry]);
    json!({
        "rules": {
            "ads": settings.ads, "layout": name, "trustees": settings.trustees,
            "maxBatch": settings.max_batch,
            "viewSigma": settings.view_sigma, "flagSigma": settings.flag_sigma,
        },
        "keys": hex::encode(keys),
        "secret": hex::encode(secret.to_bytes()),
        "padSliceHashes": (0..rules.pad_slices()).map(slice).collect::<Vec<_>>(),
        "tag": hex::encode(verified.verdicts[0].as_ref().unwrap().as_bytes()),
        "sum": hex::encode(verified.sum.to_bytes()),
        "ballot": hex::encode(ballot),
    })
}

/// Set `BLINDTAB_WRITE_VECTORS` to write the file anew, for a new format version.
#[test]
fn seeded_ballots_match_the_frozen_vectors() {
    let vectors = json!({
        "header": {
            "manifestId": hex::encode(HEADER.manifest_id), "day": HEADER.day,
            "bucket": HEADER.bucket, "binding": hex::encode(HEADER.binding),
        },
        "entry": {
            "slot": 3, "views": 2, "firstView": true,
            "reason": "search", "click": "first", "conversion": "repeat",
        },
        "cases": [case("lean", Layout::Lean), case("full", Layout::Full), case("wide", Layout::Wide)],
    });
    if std::env::var_os("BLINDTAB_WRITE_VECTORS").is_some() {
        std::fs::write(PATH, format!("{vectors:#}\n")).unwrap();
    }
    let frozen: Value = serde_json::from_slice(&std::fs::read(PATH).unwrap()).unwrap();
    assert!(vectors == frozen, "the wire format has changed");
}
