//! PIR over a catalog of full-size creatives, beside Spiral and beside a plain read of memory.

mod read;
mod spiral;

use blindtab_bench::{Timing, fastest, option, peak_memory_mb, resident_memory_mb, threads, time};
use blindtab_pir::{Group, Kernel, Params, Record, check_request, decode, request};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use serde_json::json;

use crate::read::plain_read;
use crate::spiral::Spiral;

const CREATIVE_BYTES: usize = 40_960;
const BATCH: usize = 8;

fn creative(ad: usize, out: &mut [u8]) {
    ChaCha8Rng::seed_from_u64(ad as u64).fill_bytes(out);
}

/// Ad `n` is record `n div k` of shard `n mod k`. Returns the group and how long it took.
fn build(params: &Params, ads: usize, group: usize) -> (Group, Timing) {
    let k = params.shards();
    let here: Vec<_> = (0..ads).filter(|ad| ad % k / params.shards_per_group() == group).collect();
    let mut bytes = vec![0; here.len() * CREATIVE_BYTES];
    let records: Vec<_> = (here.iter().zip(bytes.chunks_mut(CREATIVE_BYTES)))
        .map(|(&ad, bytes)| {
            creative(ad, bytes);
            Record { shard: (ad % k) as u32, index: (ad / k) as u32, bytes }
        })
        .collect();
    let (group, timing) = time(|| Group::build(params, group as u32, &[7; 32], &records));
    (group.expect("the records fit"), timing)
}

/// What a PIR server does with requests, from their bytes to the answers' bytes.
fn serve(params: &Params, groups: &[Group], kernel: Kernel, requests: &[&[u8]]) -> Vec<Vec<u8>> {
    for request in requests {
        check_request(params, request).expect("the request is well formed");
    }
    let answer = |group: &Group| group.answer_with(kernel, requests).expect("it was checked");
    let parts: Vec<_> = groups.par_iter().map(answer).collect();
    let join = |turn: usize| parts.iter().map(|part| &part[turn][..]).collect::<Vec<_>>().concat();
    (0..requests.len()).map(join).collect()
}

/// Makes a batch of requests, and checks that the first one's answer holds the chosen creatives.
fn checked_requests(params: &Params, ads: usize, groups: &[Group]) -> [Vec<u8>; BATCH] {
    let (k, mut rng) = (params.shards(), ChaCha8Rng::seed_from_u64(0));
    let choices: Vec<_> =
        (0..k).map(|_| (rng.next_u32() as usize % ads.div_ceil(k)) as i32).collect();
    let asked: [_; BATCH] =
        std::array::from_fn(|_| request(params, &[0; 32], &choices, &mut rng).expect("they fit"));
    let (first, secret) = &asked[0];
    let answer = serve(params, groups, Kernel::fastest(), &[first]).concat();
    let masks = groups.iter().map(Group::mask).collect::<Vec<_>>().concat();
    let records = decode(params, secret, &choices, &[7; 32].repeat(groups.len()), &masks, &answer);
    for (shard, record) in records.expect("the sizes fit").into_iter().enumerate() {
        let (ad, mut expected) =
            (choices[shard] as usize * k + shard, vec![0; params.record_bytes()]);
        if ad < ads {
            creative(ad, &mut expected[..CREATIVE_BYTES]);
        }
        assert!(record == Some(expected), "shard {shard} decoded wrongly");
    }
    asked.map(|(request, _)| request)
}

fn main() {
    let ads = option("--ads").unwrap_or(4096);
    let params = Params::plan(ads as u32, CREATIVE_BYTES as u32, 32).expect("the catalog fits");
    let k = params.shards() as f64;

    let before_mb = resident_memory_mb();
    let (groups, builds): (Vec<_>, Vec<_>) =
        (0..params.groups()).map(|group| build(&params, ads, group)).unzip();
    let requests = checked_requests(&params, ads, &groups);
    let ram_mb = resident_memory_mb().zip(before_mb).map(|(after, before)| after - before);

    let requests = requests.each_ref().map(Vec::as_slice);
    let answering = |count| drop(serve(&params, &groups, Kernel::fastest(), &requests[..count]));
    let rounds = (20 / params.blocks()).max(2);
    let [all_threads] = fastest(rounds, [&mut || answering(1)]);

    let mut on_shard = Spiral::start(params.shard_size());
    let [answer, batch, portable, _, reads @ ..] = threads(1).install(|| {
        fastest(
            rounds,
            [
                &mut || answering(1),
                &mut || answering(BATCH),
                &mut || drop(serve(&params, &groups[..1], Kernel::PORTABLE, &requests[..1])),
                &mut || on_shard.answer(),
                &mut || plain_read::<1>(&groups),
                &mut || plain_read::<3>(&groups),
                &mut || plain_read::<6>(&groups),
            ],
        )
        .map(|timing| timing.cpu_ms)
    });
    let read = reads.into_iter().fold(f64::INFINITY, f64::min);
    let spiral_shard = on_shard.best_ms;
    // Spiral holds eight times its items, so a larger catalog would not fit beside ours.
    let spiral_catalog = (ads == 4096).then(|| {
        let mut on_catalog = Spiral::start(ads);
        (0..3).for_each(|_| on_catalog.answer());
        on_catalog.best_ms
    });

    let exchanged = (params.request_bytes() + params.answer_bytes()) as f64;
    let mask_bytes = params.groups() * params.mask_bytes();
    let padded_mb = k * (params.shard_size() * params.record_bytes()) as f64 / 1e6;
    let figures = json!({
        "ads": ads,
        "shards": params.shards(),
        "kernel": Kernel::fastest().name(),
        "speedup_vs_spiral_shard": spiral_shard / (answer / k),
        "speedup_vs_spiral_catalog": spiral_catalog.map(|ms| ms / (answer / k)),
        "answer_vs_read": answer / read,
        "batch_of_8_vs_read": batch / BATCH as f64 / read,
        "kb_per_creative": (exchanged + mask_bytes as f64) / k / 1e3,
        "kb_per_creative_masks_cached": exchanged / k / 1e3,
        "ram_vs_creatives": ram_mb.map(|mb| mb / padded_mb),
        "ram_vs_unpadded": ram_mb.map(|mb| mb * 1e6 / (ads * CREATIVE_BYTES) as f64),
        "answer_ms": answer,
        "one_group_portable_ms": portable,
        "batch_of_8_each_ms": batch / BATCH as f64,
        "read_ms": read,
        "read_1_3_6_streams_ms": reads.map(|ms| (ms * 10.0).round() / 10.0),
        "spiral_shard_ms": spiral_shard,
        "spiral_catalog_ms": spiral_catalog,
        "threads": rayon::current_num_threads(),
        "answer_all_threads_ms": all_threads.wall_ms,
        "build_cpu_ms": builds.iter().map(|timing| timing.cpu_ms).sum::<f64>(),
        "build_all_threads_ms": builds.iter().map(|timing| timing.wall_ms).sum::<f64>(),
        "ram_mb": ram_mb,
        "peak_mb": peak_memory_mb(),
        "request_bytes": params.request_bytes(),
        "answer_bytes": params.answer_bytes(),
        "mask_bytes": mask_bytes,
    });
    println!("{figures}");
}
