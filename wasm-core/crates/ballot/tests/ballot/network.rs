//! A network whose secret keys the tests hold.

use blindtab_ballot::{
    Activity, BallotError, Entry, Header, Layout, PadSecret, Rules, Settings, Sum, Tag, Verified,
    Verifier,
};
use blindtab_group::codec;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

pub const HEADER: Header =
    Header { manifest_id: [7; 32], day: 20_000, bucket: 3, binding: [9; 32] };

pub fn seeded(seed: u64) -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(seed)
}

pub fn views(slot: u32, views: u8) -> Entry {
    Entry { slot, activity: Activity { views, ..Activity::default() } }
}

pub struct Network {
    pub rules: Rules,
    pub keys: Vec<u8>,
    secrets: Vec<Scalar>,
    verifier: Verifier,
}

impl Network {
    pub fn new(ads: u32, layout: Layout) -> Self {
        let settings =
            Settings { ads, layout, trustees: 2, max_batch: 1000, view_sigma: 32, flag_sigma: 8 };
        let rules = Rules::new(settings).unwrap();
        let rng = &mut seeded(u64::MAX);
        let secrets: Vec<_> = (0..rules.ciphertexts()).map(|_| Scalar::random(rng)).collect();
        let keys: Vec<_> = secrets
            .iter()
            .flat_map(|secret| RistrettoPoint::mul_base(secret).compress().0)
            .collect();
        let verifier = Verifier::new(rules.clone(), HEADER.manifest_id, &keys).unwrap();
        Self { rules, keys, secrets, verifier }
    }

    pub fn pad(&self, secret: &PadSecret) -> Vec<u8> {
        let slice = |index| secret.slice(&self.rules, &self.keys, index).unwrap();
        (0..self.rules.pad_slices()).flat_map(slice).collect()
    }

    pub fn seal(&self, seed: u64, entries: &[Entry]) -> Result<Vec<u8>, BallotError> {
        let rng = &mut seeded(seed);
        let secret = PadSecret::generate(rng);
        let pad = self.pad(&secret);
        secret.seal(&self.rules, &self.keys, &pad, &HEADER, entries, rng)
    }

    pub fn verify_all(&self, ballots: &[Vec<u8>]) -> Verified {
        let ballots: Vec<_> = ballots.iter().map(Vec::as_slice).collect();
        self.verifier.verify(&ballots, &mut seeded(99))
    }

    pub fn verify(&self, ballot: &[u8]) -> Result<Tag, BallotError> {
        self.verifier.verify(&[ballot], &mut seeded(99)).verdicts.remove(0)
    }

    /// Decrypts the accepted ballots' sum and compares every counter with the entries'.
    pub fn assert_holds(&self, verified: &Verified, entries: &[Entry]) {
        let (rules, layout) = (&self.rules, self.rules.layout());
        let mut expected = vec![0; rules.ciphertexts()];
        for (entry, plane) in entries.iter().flat_map(|e| (0..rules.planes()).map(move |s| (e, s)))
        {
            expected[plane * rules.ads() + entry.slot as usize] +=
                rules.row_value(layout.row(&entry.activity).into(), plane);
        }
        let tags = verified.verdicts.iter().flatten();
        let key: RistrettoPoint =
            tags.map(|tag| tag.verify(&HEADER.manifest_id, &HEADER.origin()).unwrap()).sum();
        let sum = verified.sum.to_bytes();
        for (i, c) in Sum::encodings(rules, &sum).unwrap().iter().enumerate() {
            let plain = codec::point("c", c).unwrap() - key * self.secrets[i];
            assert_eq!(plain, RistrettoPoint::mul_base(&expected[i].into()), "ciphertext {i}");
        }
    }
}
