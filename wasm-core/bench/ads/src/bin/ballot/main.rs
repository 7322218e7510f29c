//! Ballots beside dalek's decompression, Prio and Adnostic.

mod adnostic;
mod ours;
mod peer;

use std::hint::black_box;

use blindtab_ballot::Layout;
use blindtab_bench::{fastest, option, peak_memory_mb, threads};
use curve25519_dalek::ristretto::CompressedRistretto;
use serde_json::json;

/// Adnostic's cost is the same for every counter, so this many are timed and the result scaled.
const ADNOSTIC_SAMPLE: usize = 512;

fn main() {
    let ads = option("--ads").unwrap_or(4096);
    let counters = blindtab_ballot::COUNTERS * ads;
    // Smaller groups keep a run at many ads to a few minutes. They only raise our cost.
    let group = ((1 << 18) / ads).clamp(16, 64);
    let rounds = option("--rounds").unwrap_or(if ads <= 8192 { 5 } else { 1 });
    let (one, two) = (threads(1), threads(2));

    let network = ours::Network::new(ads, Layout::Full);
    let made: Vec<_> = (0..2).map(|seed| one.install(|| network.make_ballot(seed))).collect();
    let ballots: Vec<_> = made.iter().map(|made| &made.ballot[..]).cycle().take(group).collect();
    two.install(|| network.verify_and_add(&ballots));
    let memory_mb = peak_memory_mb();

    let (prio, small_prio) = (peer::Report::quickest(counters), peer::Report::smallest(counters));
    let [prio_client] = fastest(3, [&mut || drop(peer::Report::new(counters, prio.chunk_length))]);
    let adnostic = adnostic::Ballot::new(ADNOSTIC_SAMPLE);
    let decompress = || {
        for key in network.keys.as_chunks().0 {
            black_box(CompressedRistretto(*key).decompress());
        }
    };
    // The references repeat until they last about as long as our group does. A short job would
    // find a quiet moment that a long one cannot.
    let (decompressions, reports) = (group / 2, 4 * group);
    let [verify, decompress, prio_servers, small_prio_servers, on_two, alone, adnostic_sample] =
        fastest(
            rounds,
            [
                &mut || one.install(|| network.verify_and_add(&ballots)),
                &mut || (0..decompressions).for_each(|_| decompress()),
                &mut || prio.verify_and_add(reports),
                &mut || small_prio.verify_and_add(reports),
                &mut || two.install(|| network.verify_and_add(&ballots)),
                &mut || one.install(|| network.verify_and_add(&ballots[..1])),
                &mut || assert!(adnostic.verify_and_add()),
            ],
        );

    let report = json!({
        "ads": ads,
        "group": group,
        "backend": blindtab_group::vector::backend(),
        "ballot_bytes": ballots[0].len(),
        "verify_ms": verify.cpu_ms / group as f64,
        "verify_alone_ms": alone.cpu_ms,
        "one_thread_wall_ms": verify.wall_ms / group as f64,
        "two_threads_wall_ms": on_two.wall_ms / group as f64,
        "peak_memory_mb": memory_mb,
        "native_first_pad_ms": made[0].pad.cpu_ms,
        "native_pad_ms": made[1].pad.cpu_ms,
        "native_finish_ms": made[1].finish.cpu_ms,
        "decompress_ms": decompress.cpu_ms / decompressions as f64,
        "prio_bytes": small_prio.bytes(),
        "prio_smallest_verify_ms": small_prio_servers.cpu_ms / reports as f64,
        "prio_fastest_bytes": prio.bytes(),
        "prio_chunk_length": prio.chunk_length,
        "prio_verify_ms": prio_servers.cpu_ms / reports as f64,
        "prio_client_ms": prio_client.cpu_ms,
        "adnostic_bytes": counters * adnostic::COUNTER_BYTES,
        "adnostic_verify_ms": adnostic_sample.cpu_ms * counters as f64 / ADNOSTIC_SAMPLE as f64,
    });
    println!("{report}");
}
