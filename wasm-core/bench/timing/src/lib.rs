//! Timing helpers for the benchmark binaries. Each binary prints one JSON object.

use std::time::Instant;

use cpu_time::ProcessTime;

/// How long some work took, in milliseconds.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    /// On the processor, over all threads. Other programs barely change it.
    pub cpu_ms: f64,
    /// By the clock. Only this shows what more threads gain.
    pub wall_ms: f64,
}

/// Runs `work` once.
pub fn time<T>(work: impl FnOnce() -> T) -> (T, Timing) {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let result = std::hint::black_box(work());
    let [cpu_ms, wall_ms] = [cpu.elapsed(), wall.elapsed()].map(|time| 1e3 * time.as_secs_f64());
    (result, Timing { cpu_ms, wall_ms })
}

/// Each job's best of `rounds`. The jobs take turns, so a slow spell falls on all of them.
pub fn fastest<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [Timing; N] {
    let mut best = [Timing { cpu_ms: f64::INFINITY, wall_ms: f64::INFINITY }; N];
    for _ in 0..rounds {
        for (best, job) in best.iter_mut().zip(&mut jobs) {
            let ((), timing) = time(job);
            best.cpu_ms = best.cpu_ms.min(timing.cpu_ms);
            best.wall_ms = best.wall_ms.min(timing.wall_ms);
        }
    }
    best
}

/// A pool whose `install` holds the core's parallel code to this many threads.
pub fn threads(count: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("the system gives threads")
}

/// The number after a flag such as `--ads`.
pub fn option(flag: &str) -> Option<usize> {
    let value = std::env::args().skip_while(|argument| argument != flag).nth(1)?;
    Some(value.parse().expect("bench/main.ts passes whole numbers"))
}

/// The most memory that this process has held so far, in MB. Only Linux says.
pub fn peak_memory_mb() -> Option<f64> {
    status_mb("VmHWM:")
}

/// The memory that this process holds now, in MB. Only Linux says.
pub fn resident_memory_mb() -> Option<f64> {
    status_mb("VmRSS:")
}

fn status_mb(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
