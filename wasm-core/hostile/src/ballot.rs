//! Ballots, as the server reads them, and what a device reads to make one.

use blindtab_ballot::{Header, PadSecret, Rules, Sum, Tag, Verifier};
use serde_json::Value;

use crate::{Target, bytes, honest, keep, number, rng, text, vectors};

pub fn rules(rules: &Value) -> &'static Rules {
    let numbers = ["ads", "trustees", "maxBatch", "viewSigma", "flagSigma"];
    keep(honest(Rules::parse(text(&rules["layout"]), numbers.map(|name| number(&rules[name])))))
}

pub fn targets() -> Vec<Target> {
    let case = &vectors("ballot")["cases"][0];
    let (rules, keys, ballot) =
        (rules(&case["rules"]), bytes(&case["keys"]), bytes(&case["ballot"]));
    let secret = bytes(&case["secret"]);
    let header = keep(honest(Header::read(ballot)));
    let verifier = honest(Verifier::new(rules.clone(), header.manifest_id, keys));
    let pad_secret = honest(PadSecret::from_bytes(secret));
    let pad: Vec<u8> =
        (0..rules.pad_slices()).flat_map(|at| honest(pad_secret.slice(rules, keys, at))).collect();

    vec![
        Target::new("ballot", ballot, move |input| {
            let _ = (Header::read(input), Sum::encode_ballot(rules, input));
            verifier.verify(&[input], &mut rng()).verdicts[0].is_ok()
        })
        .strict(),
        Target::new("tag", bytes(&case["tag"]), |input| {
            Tag::from_bytes(input)
                .is_ok_and(|tag| tag.verify(&header.manifest_id, &header.origin()).is_ok())
        })
        .strict(),
        Target::new("sum", bytes(&case["sum"]), |input| {
            let read = Sum::from_bytes(rules, input);
            read.inspect(|sum| assert_eq!(sum.to_bytes(), input, "a sum has one encoding")).is_ok()
        }),
        Target::new("keys", keys, move |input| {
            let _ = pad_secret.slice(rules, input, 0);
            Verifier::new(rules.clone(), header.manifest_id, input).is_ok()
        }),
        Target::new("pad-secret", secret, |input| PadSecret::from_bytes(input).is_ok()),
        Target::new("pad", &pad, |input| {
            let secret = honest(PadSecret::from_bytes(secret));
            secret.seal(rules, keys, input, header, &[], &mut rng()).is_ok()
        }),
        Target::new("rules", [5, 2, 1000, 32, 8].map(u32::to_le_bytes).as_flattened(), |input| {
            let Ok(words) = <&[[u8; 4]; 5]>::try_from(input.as_chunks().0) else { return false };
            let numbers = words.map(|word| u32::from_le_bytes(word).into());
            let read = ["lean", "full", "wide"].map(|layout| Rules::parse(layout, numbers));
            read.iter().flatten().filter(|rules| rules.ballot_bytes() > rules.pad_slices()).count()
                > 0
        }),
    ]
}
