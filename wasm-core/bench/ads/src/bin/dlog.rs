//! Decoding: kangaroo steps on uniform logs, and the box search on realistic batches.

use blindtab_ballot::noise::NoiseSeed;
use blindtab_ballot::{Action, Activity, COUNTERS, Layout, Reason, Rules, Settings, trustee};
use blindtab_bench::{fastest, option, threads, time};
use blindtab_dlog::kangaroo::{self, RANGE, UNIT_STEPS};
use blindtab_dlog::{Batch, Decoder, vartime_mul_base};
use curve25519_dalek::RistrettoPoint;
use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

const MAX_BATCH: u32 = 1 << 14;
const IMPRESSIONS: usize = 20;

fn main() {
    let ads = option("--ads").unwrap_or(4096) as u32;
    let boxes = threads(1).install(|| [full_batch(ads), small_batches()]);
    let parts = [uniform_logs(option("--logs").unwrap_or(384))].into_iter().chain(boxes);
    let fields = parts.filter_map(|part| part.as_object().cloned()).flatten();
    println!("{}", Value::Object(fields.collect()));
}

/// Steps do not depend on the number of threads, so this part uses them all.
fn uniform_logs(count: usize) -> Value {
    let rng = &mut ChaCha20Rng::seed_from_u64(1);
    let logs: Vec<_> = (0..count).map(|_| (rng.next_u64() % RANGE as u64) as i64).collect();
    let targets: Vec<_> = logs.iter().copied().map(vartime_mul_base).collect();
    let (caught, timing) = time(|| kangaroo::solve(&targets).expect("the logs are in range"));
    assert_eq!(caught.logs, logs);

    let mean_steps = caught.steps as f64 / count as f64;
    json!({
        "steps_vs_sqrt": mean_steps / UNIT_STEPS as f64,
        "kangaroo_logs": count,
        "kangaroo_mean_steps": mean_steps,
        "kangaroo_ms_per_log": timing.cpu_ms / count as f64,
        "step_us": 1e3 * timing.cpu_ms / caught.steps as f64,
    })
}

fn full_batch(ads: u32) -> Value {
    let sample = Sample::new(ads, MAX_BATCH, true);
    let (decoder, first) = time(|| sample.decoded_once());
    let search = || decoder.search_boxes(&sample.points, sample.batch).expect("the batch is valid");
    // A server that opens such batches has the largest table after a few of them.
    let grown = (0..32).map(|_| search().work().box_size).position(|size| size == 1 << 22);

    let encodings: Vec<_> = sample.points.iter().map(RistrettoPoint::compress).collect();
    let mut decompress = || assert!(encodings.iter().all(|point| point.decompress().is_some()));
    let [boxes, baseline] = fastest(15, [&mut || drop(search()), &mut decompress]);
    let searched = search();
    let (decoded, rest) = time(|| searched.send_kangaroos().expect("the batch is valid"));
    assert_eq!(decoded.logs, sample.logs);
    json!({
        "box_vs_decompress": boxes.cpu_ms / baseline.cpu_ms,
        "ads": ads,
        "box_ms": boxes.cpu_ms,
        "box_size": decoded.work.box_size,
        "box_steps_per_point": decoded.work.box_steps as f64 / sample.points.len() as f64,
        "decompress_ms": baseline.cpu_ms,
        "batch_kangaroo_logs": decoded.work.kangaroo_logs,
        "batch_kangaroo_ms": rest.cpu_ms,
        "first_batch_ms": first.cpu_ms,
        "batches_until_largest_table": grown.map(|position| position + 2),
    })
}

/// Ten ballots at 64 ads: with no table built yet, and with the table that such batches leave.
fn small_batches() -> Value {
    let [exact, noised] = [false, true].map(|noised| Sample::new(64, 10, noised));
    let decoder = noised.decoded_once();
    let [exact, first, later] = fastest(
        5,
        [&mut || drop(exact.decoded_once()), &mut || drop(noised.decoded_once()), &mut || {
            assert!(decoder.decode(&noised.points, noised.batch).is_ok())
        }],
    );
    json!({
        "small_exact_ms": exact.cpu_ms,
        "small_noised_first_ms": first.cpu_ms,
        "small_noised_later_ms": later.cpu_ms,
    })
}

/// An opened batch of `full` ballots, under three trustees.
struct Sample {
    rules: Rules,
    batch: Batch,
    logs: Vec<i64>,
    points: Vec<RistrettoPoint>,
}

impl Sample {
    fn new(ads: u32, ballots: u32, noised: bool) -> Self {
        let (view_sigma, flag_sigma) = if noised { (32, 8) } else { (0, 0) };
        let (layout, trustees, max_batch) = (Layout::Full, 3, MAX_BATCH);
        let settings = Settings { ads, layout, trustees, max_batch, view_sigma, flag_sigma };
        let rules = Rules::new(settings).expect("the settings are in range");

        let mut totals = zipf_totals(rules.ads(), ballots);
        for trustee in (0..trustees as u8).filter(|_| noised) {
            let seed = NoiseSeed::from_bytes(&[trustee; 32]).expect("a seed has 32 bytes");
            let noise = seed.samples(&rules).expect("the rules have noise");
            totals.iter_mut().zip(noise.iter()).for_each(|(totals, noise)| add(totals, noise));
        }
        let pack = |index: usize| rules.pack(index / totals.len(), &totals[index % totals.len()]);
        let logs: Vec<_> = (0..rules.ciphertexts()).map(pack).collect();
        let points = logs.iter().copied().map(vartime_mul_base).collect();
        Self { batch: trustee::limits(&rules, ballots), rules, logs, points }
    }

    fn decoded_once(&self) -> Decoder {
        let decoder = Decoder::new(&trustee::packing(&self.rules));
        let decoded = decoder.decode(&self.points, self.batch).expect("the batch is valid");
        assert_eq!(decoded.logs, self.logs);
        decoder
    }
}

/// Each impression goes to the ad of rank i with a chance in proportion to 1/i.
fn zipf_totals(ads: usize, ballots: u32) -> Vec<[i64; COUNTERS]> {
    let rng = &mut ChaCha20Rng::seed_from_u64(2);
    let mut uniform = || f64::from(rng.next_u32()) / 2f64.powi(32);
    let mut sum = 0.0;
    let shares = (1..=ads).map(|rank| {
        sum += 1.0 / rank as f64;
        sum
    });
    let shares: Vec<_> = shares.collect();

    let mut totals = vec![[0; COUNTERS]; ads];
    for _ in 0..ballots {
        let mut shown = [(); IMPRESSIONS].map(|()| {
            let draw = uniform() * sum;
            shares.partition_point(|&share| share < draw)
        });
        shown.sort_unstable();
        for run in shown.chunk_by(usize::eq) {
            let activity = activity(run.len().min(3) as u8, &mut uniform);
            add(&mut totals[run[0]], &Layout::Full.counts(Layout::Full.row(&activity).into()));
        }
    }
    totals
}

fn activity(views: u8, uniform: &mut impl FnMut() -> f64) -> Activity {
    let mut action = |rate| match uniform() / rate {
        ..0.8 => Action::First,
        0.8..1.0 => Action::Repeat,
        _ => Action::None,
    };
    let (click, conversion) = (action(0.02), action(0.002));
    let reason = match uniform() {
        ..0.6 => Reason::Interest,
        0.6..0.7 => Reason::Search,
        _ => Reason::None,
    };
    Activity { views, first_view: uniform() < 0.3, reason, click, conversion }
}

fn add(totals: &mut [i64; COUNTERS], counts: &[i64; COUNTERS]) {
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}
