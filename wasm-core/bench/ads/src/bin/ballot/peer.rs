//! Prio3MultihotCountVec with two aggregators, on one flag for each of our counters.

use std::hint::black_box;

use blindtab_bench::time;
use prio::codec::{Encode, ParameterizedDecode};
use prio::vdaf::prio3::{
    Prio3InputShare, Prio3MultihotCountVec, Prio3PublicShare, optimal_chunk_length,
};
use prio::vdaf::{Aggregatable, Aggregator, Client, VerifyTransition};

const CONTEXT: &[u8] = b"bench";
const NONCE: [u8; 16] = [3; 16];
const VERIFY_KEY: [u8; 32] = [4; 32];
/// Three flags on each of 32 ads. A ballot may set more, so this favours Prio.
const MAX_WEIGHT: usize = 96;

/// One client's upload, as bytes.
#[derive(Clone)]
pub struct Report {
    vdaf: Prio3MultihotCountVec,
    pub chunk_length: usize,
    public: Vec<u8>,
    inputs: Vec<Vec<u8>>,
}

/// The flags, and the bits that state their weight.
fn encoded_length(counters: usize) -> usize {
    counters + MAX_WEIGHT.ilog2() as usize + 1
}

impl Report {
    pub fn new(counters: usize, chunk_length: usize) -> Self {
        let vdaf =
            Prio3MultihotCountVec::new_multihot_count_vec(2, counters, MAX_WEIGHT, chunk_length)
                .expect("valid parameters");
        let flags = (0..counters).map(|i| i < 20).collect();
        let (public, inputs) = vdaf.shard(CONTEXT, &flags, &NONCE).expect("valid flags");
        let public = public.get_encoded().expect("it fits");
        let inputs = inputs.iter().map(|share| share.get_encoded().expect("it fits")).collect();
        Self { vdaf, chunk_length, public, inputs }
    }

    /// At the chunk length that the crate recommends, which makes the upload smallest.
    pub fn smallest(counters: usize) -> Self {
        Self::new(counters, optimal_chunk_length(encoded_length(counters)))
    }

    pub fn bytes(&self) -> usize {
        self.public.len() + self.inputs.iter().map(Vec::len).sum::<usize>()
    }

    /// Tries each chunk length that just fills a power-of-two transform, and keeps the fastest.
    pub fn quickest(counters: usize) -> Self {
        let length = encoded_length(counters);
        let reports: Vec<_> = (3..=length.ilog2().min(10))
            .map(|bits| Self::new(counters, length.div_ceil((1 << bits) - 1)))
            .collect();
        let turns = (0..reports.len()).cycle().take(5 * reports.len());
        let timed = turns.map(|i| (time(|| reports[i].verify_and_add(1)).1.cpu_ms, i));
        let (_, best) =
            timed.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are 8 counters or more");
        reports[best].clone()
    }

    /// Both aggregators parse, verify and add the report `times` over. Their messages to each
    /// other are passed in memory.
    pub fn verify_and_add(&self, times: usize) {
        let vdaf = &self.vdaf;
        let mut sums = [vdaf.aggregate_init(&()), vdaf.aggregate_init(&())];
        for _ in 0..times {
            let start = |(id, input): (usize, &Vec<u8>)| {
                let public = Prio3PublicShare::get_decoded_with_param(vdaf, &self.public);
                let input = Prio3InputShare::get_decoded_with_param(&(vdaf, id), input);
                let (public, input) = (public.expect("it parses"), input.expect("it parses"));
                vdaf.verify_init(&VERIFY_KEY, CONTEXT, id, &(), &NONCE, &public, &input)
                    .expect("an honest report")
            };
            let (states, shares): (Vec<_>, Vec<_>) =
                self.inputs.iter().enumerate().map(start).unzip();
            let message =
                vdaf.verifier_shares_to_message(CONTEXT, &(), shares).expect("it verifies");
            for (sum, state) in sums.iter_mut().zip(states) {
                let Ok(VerifyTransition::Finish(share)) =
                    vdaf.verify_next(CONTEXT, state, message.clone())
                else {
                    panic!("Prio3 accepts an honest report in one round");
                };
                sum.accumulate(&share).expect("equal lengths");
            }
        }
        black_box(sums);
    }
}
