use blindtab_ballot::noise::{NoiseSeed, NoiseTerms};
use blindtab_ballot::trustee::{self, Batch, EpochSeed};
use blindtab_ballot::{
    Action, Activity, Entry, Header, PadSecret, Reason, Rules, Settings, Sum, Verifier,
};
use rand_core::Rng;

use super::committee::{MANIFEST, NOISED, holder, slices};
use crate::network::{seeded, views};

#[test]
fn two_trustees_open_the_sum_of_three_devices_ballots() {
    let rules = &Rules::new(Settings { ads: 64, trustees: 2, ..NOISED }).unwrap();
    let rng = &mut seeded(1);
    let mut secrets = [[0; 32]; 4];
    rng.fill_bytes(secrets.as_flattened_mut());

    // Each trustee draws a seed and publishes its key share. The checked shares add up to the keys.
    let seeds = [0, 1].map(|t| EpochSeed::from_bytes(&secrets[t]).unwrap());
    let key_shares = [0, 1].map(|t| seeds[t].key_share(rules, &holder(t)));
    for (t, share) in key_shares.iter().enumerate() {
        trustee::check_key_share(rules, &holder(t), share).unwrap();
    }
    let keys = &trustee::combine_key_shares(rules, &slices(&key_shares)).unwrap();

    // Before any ballot exists, each publishes noise.
    let noise_seeds = [2, 3].map(|t| NoiseSeed::from_bytes(&secrets[t]).unwrap());
    let terms = [0, 1].map(|trustee| NoiseTerms {
        rules,
        manifest_id: MANIFEST,
        keys,
        trustee,
        serial: [trustee as u8; 16],
    });
    let noise = [0, 1].map(|t| noise_seeds[t].ballot(&terms[t]).unwrap());

    // One device saw ad 7 twice and clicked it, one saw ads 7 and 63, and one saw nothing.
    let (reason, click, conversion) = (Reason::Search, Action::First, Action::None);
    let activity = Activity { views: 2, first_view: true, reason, click, conversion };
    let days = [vec![Entry { slot: 7, activity }], vec![views(63, 1), views(7, 3)], vec![]];
    let header = Header { manifest_id: MANIFEST, day: 20_000, bucket: 3, binding: [0; 32] };
    let ballots = days.map(|entries| {
        let secret = PadSecret::generate(rng);
        let slice = |index| secret.slice(rules, keys, index).unwrap();
        let pad: Vec<_> = (0..rules.pad_slices()).flat_map(slice).collect();
        secret.seal(rules, keys, &pad, &header, &entries, rng).unwrap()
    });

    // The server verifies and adds them, and closes the batch with noise from both trustees.
    let verifier = Verifier::new(rules.clone(), MANIFEST, keys).unwrap();
    let verified = verifier.verify(&slices(&ballots), rng);
    let mut tags: Vec<_> =
        verified.verdicts.into_iter().map(|tag| (header.origin(), tag.unwrap())).collect();
    let mut sum = verified.sum;
    for (terms, noise) in terms.iter().zip(&noise) {
        tags.push((terms.origin(), noise.tag));
        sum.add(&Sum::from_bytes(rules, &noise.sum).unwrap());
    }
    let (batch, sum) = (Batch { manifest_id: MANIFEST, tags }, sum.to_bytes());

    // Each trustee sees only the tags. It finds its own noise among them, checks them, and answers.
    let shares = [0, 1].map(|t| {
        assert!(batch.tags.iter().any(|(_, tag)| *tag.key() == noise_seeds[t].key()));
        seeds[t].decryption_share(rules, &key_shares[t], &batch.check(rng).unwrap()).unwrap()
    });

    // The server checks both answers and opens the sum. Anyone can check the totals.
    for (key_share, share) in key_shares.iter().zip(&shares) {
        trustee::check_decryption_share(rules, key_share, &batch, share).unwrap();
    }
    let totals = trustee::open(rules, &sum, &slices(&shares), 3).unwrap();
    let slots: Vec<_> = (0..64).collect();
    trustee::check_totals(rules, &sum, &slices(&shares), &totals, &slots).unwrap();

    // They are the devices' counts plus the noise, which only the two trustees together know.
    let mut expected = [[0; 8]; 64];
    expected[7] = [5, 1, 0, 1, 1, 0, 0, 1];
    expected[63] = [1, 0, 0, 0, 0, 0, 0, 0];
    for seed in noise_seeds {
        let samples = seed.samples(rules).unwrap();
        let pairs = expected.as_flattened_mut().iter_mut().zip(samples.as_flattened());
        pairs.for_each(|(count, sample)| *count += *sample as i32);
    }
    assert_eq!(totals, expected);
}
