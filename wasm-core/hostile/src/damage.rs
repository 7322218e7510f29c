//! Seeded damage to each target's good input. `BLINDTAB_FULL=1` tries 30 times as much.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand_chacha::ChaCha20Rng;
use rand_core::{Rng, SeedableRng};

use crate::{SYSTEMS, Target};

/// Fewer for a large message, whose check is slow too.
fn rounds(target: &Target) -> u64 {
    let scale = if std::env::var_os("BLINDTAB_FULL").is_some() { 30 } else { 1 };
    scale * if target.good.len() > 20_000 { 16 } else { 48 }
}

fn damaged(good: &[u8], round: u64) -> Vec<u8> {
    let mut rng = ChaCha20Rng::seed_from_u64(round);
    let mut below = |limit: usize| rng.next_u32() as usize % limit.max(1);
    let mut bytes = good.to_vec();
    // Versions and counts stand at the start, and proofs at the end.
    let at = match below(4) {
        0 => below(bytes.len().min(8)),
        1 => bytes.len().saturating_sub(1 + below(64)),
        _ => below(bytes.len()),
    };
    let end = bytes.len().min(at + [1, 4, 32, 96][below(4)]);
    match round % 8 {
        0 => bytes.truncate(if round == 0 { 0 } else { at }),
        1 => drop(bytes.drain(at..end)),
        2 => bytes.extend_from_within(at..end),
        3 => bytes[at..end].fill(0),
        4 => bytes[at..end].fill(0xff),
        5 => bytes.copy_within(at..end, below(good.len() - (end - at))),
        _ => bytes[at] ^= 1 << below(8),
    }
    bytes
}

/// What went wrong, if anything did.
fn fault(target: &Target) -> Option<String> {
    let run = |input: &[u8]| catch_unwind(AssertUnwindSafe(|| target.run(input))).ok();
    if run(&target.good).is_none() {
        return Some("its good input fails".into());
    }
    let outcomes: Vec<_> =
        (0..rounds(target)).map(|round| run(&damaged(&target.good, round))).collect();
    match outcomes.iter().position(Option::is_none) {
        Some(round) => Some(format!("round {round} fails")),
        None => (!outcomes.contains(&Some(false))).then(|| "it refuses nothing".into()),
    }
}

#[test]
fn no_damage_panics_or_passes_for_a_proved_message() {
    let mut faults = Vec::new();
    for (system, targets) in SYSTEMS {
        for target in targets() {
            faults.extend(fault(&target).map(|why| format!("{system}/{}: {why}", target.name)));
        }
    }
    assert_eq!(faults, [""; 0]);
}
