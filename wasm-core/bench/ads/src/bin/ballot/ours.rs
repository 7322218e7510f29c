//! The shipped path, from bytes to bytes.

use std::hint::black_box;

use blindtab_ballot::{Activity, Entry, Header, Layout, PadSecret, Rules, Settings, Verifier};
use blindtab_bench::{Timing, time};
use curve25519_dalek::RistrettoPoint;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

const HEADER: Header = Header { manifest_id: [1; 32], day: 20_000, bucket: 0, binding: [2; 32] };

pub struct Network {
    rules: Rules,
    pub keys: Vec<u8>,
    verifier: Verifier,
}

pub struct Made {
    pub ballot: Vec<u8>,
    pub pad: Timing,
    pub finish: Timing,
}

impl Network {
    pub fn new(ads: usize, layout: Layout) -> Self {
        let (ads, max_batch) = (ads as u32, layout.batch_limit());
        let settings =
            Settings { ads, layout, trustees: 3, max_batch, view_sigma: 32, flag_sigma: 8 };
        let rules = Rules::new(settings).expect("bench/main.ts limits the ads");
        let rng = &mut ChaCha20Rng::seed_from_u64(u64::MAX);
        let keys: Vec<_> = (0..rules.ciphertexts())
            .flat_map(|_| RistrettoPoint::random(rng).compress().0)
            .collect();
        let verifier = Verifier::new(rules.clone(), HEADER.manifest_id, &keys).expect("good keys");
        Self { rules, keys, verifier }
    }

    pub fn make_ballot(&self, seed: u64) -> Made {
        let (rules, keys) = (&self.rules, &self.keys);
        let rng = &mut ChaCha20Rng::seed_from_u64(seed);
        let secret = PadSecret::generate(rng);
        let activity = Activity { views: 1, ..Activity::default() };
        let entries: Vec<_> =
            (0..rules.settings().ads.min(20)).map(|slot| Entry { slot, activity }).collect();

        let slice = |index| secret.slice(rules, keys, index).expect("good keys");
        let (slices, pad) = time(|| (0..rules.pad_slices()).flat_map(slice).collect::<Vec<_>>());
        let (ballot, finish) = time(|| secret.seal(rules, keys, &slices, &HEADER, &entries, rng));
        Made { ballot: ballot.expect("good entries"), pad, finish }
    }

    /// All that the addon's `verify` does: parse, hash, check, add, and encode the sum.
    pub fn verify_and_add(&self, ballots: &[&[u8]]) {
        let verified = self.verifier.verify(ballots, &mut ChaCha20Rng::seed_from_u64(0));
        assert!(verified.verdicts.iter().all(Result::is_ok));
        black_box(verified.sum.to_bytes());
    }
}
