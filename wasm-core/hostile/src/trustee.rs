//! What the server reads from trustees.

use blindtab_ballot::noise::{NoiseBallot, NoiseSeed, NoiseTerms};
use blindtab_ballot::trustee::{self, Batch, Holder, Totals};
use blindtab_ballot::{Origin, Sum, Tag};

use crate::ballot::rules;
use crate::{Target, array, bytes, honest, keep, number, vectors};

pub fn targets() -> Vec<Target> {
    let file = vectors("trustees");
    let (rules, keys, manifest_id) =
        (rules(&file["rules"]), bytes(&file["keys"]), array(&file["manifestId"]));
    let [first, second] = [0, 1].map(|index| &file["trustees"][index]);
    let holder = Holder { context: array(&file["context"]), signer: array(&first["signer"]) };
    let [key_share, other_key_share] = [first, second].map(|own| bytes(&own["keyShare"]));
    let shares = [first, second].map(|own| bytes(&own["share"]));
    let tag = |value| honest(Tag::from_bytes(bytes(value)));
    let sum_of = |value| honest(Sum::from_bytes(rules, bytes(value)));

    let mut tags = vec![(Origin::Ballot { day: 20_000, bucket: 3 }, tag(&file["ballot"]["tag"]))];
    let mut sum = sum_of(&file["ballot"]["sum"]);
    for (trustee, own) in (0..).zip([first, second]) {
        tags.push((
            Origin::Noise { trustee, serial: array(&own["serial"]) },
            tag(&own["noiseTag"]),
        ));
        sum.add(&sum_of(&own["noiseSum"]));
    }
    let batch = Batch { manifest_id, tags };
    let totals: &[Totals; 2] =
        keep([0, 8].map(|row| {
            std::array::from_fn(|counter| number(&file["totals"][row + counter]) as i32)
        }));
    let terms =
        NoiseTerms { rules, manifest_id, keys, trustee: 0, serial: array(&first["serial"]) };
    let noise_tag = bytes(&first["noiseTag"]);
    let seed = honest(NoiseSeed::from_bytes(bytes(&first["noiseSeed"])));

    vec![
        Target::new("key-share", key_share, move |input| {
            let _ = trustee::combine_key_shares(rules, &[input, other_key_share]);
            trustee::check_key_share(rules, &holder, input).is_ok()
        })
        .strict(),
        Target::new("decryption-share", shares[0], move |input| {
            trustee::check_decryption_share(rules, key_share, &batch, input).is_ok()
        })
        .strict(),
        Target::new("opened-sum", &sum.to_bytes(), move |input| {
            let _ = trustee::mask_sum(rules, input, &[1]);
            trustee::check_totals(rules, input, &shares, totals, &[0, 1]).is_ok()
        })
        .strict(),
        Target::new("noise", bytes(&first["noiseSum"]), move |input| {
            let ballot =
                NoiseBallot { tag: honest(Tag::from_bytes(noise_tag)), sum: input.to_vec() };
            seed.audit(&terms, &ballot).is_ok()
        })
        .strict(),
    ]
}
