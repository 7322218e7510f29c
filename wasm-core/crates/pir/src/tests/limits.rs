use blindtab_group::Coded;

use super::*;
use crate::{PirError, check_request};

fn code<T>(result: Result<T, PirError>) -> &'static str {
    result.map_or_else(|error| error.code(), |_| "accepted")
}

#[test]
fn plans_are_the_smallest_that_hold_the_catalog() {
    for (ads, longest, per_day, expected, shards) in [
        (0, 0, 32, params(128, 128, 1), 32),
        (20, 368, 32, params(128, 128, 1), 32),
        (20, 369, 32, params(128, 256, 1), 32),
        (4096, 40_960, 32, params(128, 14_336, 1), 32),
        (4096, 40_960, 16, params(256, 14_336, 1), 16),
        (4097, 40_960, 32, params(256, 14_336, 2), 32),
        (10_000, 40_960, 32, params(512, 14_336, 3), 24),
        (50_000, 40_960, 32, params(2048, 14_336, 13), 26),
        (100_000, 40_960, 32, params(4096, 14_336, 26), 26),
        (131_072, 1, 16, params(4096, 2048, 32), 32),
    ] {
        assert_eq!(Params::plan(ads, longest, per_day), Ok(expected));
        assert_eq!(expected.shards(), shards);
    }
}

#[test]
fn every_plan_is_within_the_limits_and_has_room() {
    for ads in (0..=131_072).step_by(512).flat_map(|ads: u32| [ads, ads.saturating_sub(511)]) {
        for per_day in 16..=32 {
            let plan = Params::plan(ads, 40_960, per_day).unwrap();
            let again =
                params(plan.shard_size() as u32, plan.symbols() as u32, plan.blocks() as u32);
            assert!(again.shards() * again.shard_size() >= ads as usize);
            assert!(again.record_bytes() >= 40_960);
        }
    }
}

#[test]
fn shapes_outside_the_limits_are_refused() {
    let max = u32::MAX;
    for (m, symbols, blocks) in [
        (0, 128, 1),
        (64, 128, 1),
        (192, 192, 1),
        (8192, 2048, 4),
        (128, 0, 1),
        (256, 128, 1),
        (128, 14_464, 1),
        (128, 128, 0),
        (128, 128, 2),
        (4096, 2048, 3),
        (4096, 2048, 34),
        (max, max, max),
    ] {
        assert_eq!(
            code(Params::new(m, symbols, blocks)),
            "bad_pir_params",
            "{m} {symbols} {blocks}"
        );
    }
    for (ads, longest, per_day) in [(131_073, 1, 32), (1, 40_961, 32), (1, 1, 15), (1, 1, 33)] {
        assert_eq!(code(Params::plan(ads, longest, per_day)), "bad_pir_params");
    }
}

#[test]
fn sizes_follow_the_formulas_whatever_is_chosen() {
    let catalog = Catalog::new(params(512, 1024, 3), |_, _| None);
    assert_eq!(catalog.masks.len(), 33 * 1024 * 24 / 8);
    for choices in [[-1; 24], [0; 24], [511; 24]] {
        let (request, _) = catalog.ask(&choices, 1);
        assert_eq!(request.len(), 33 + 245_760 + 30_720 * 3);
        assert_eq!(check_request(&catalog.params, &request), Ok(CATALOG_HASH));
        assert_eq!(catalog.answer(&request).len(), 25 * 1024 * 24 / 8);
    }
}

#[test]
fn malformed_requests_are_refused_by_the_check_and_by_a_group() {
    let catalog = Catalog::new(params(128, 128, 1), |_, _| None);
    let (good, _) = catalog.ask(&[0; 32], 1);
    let both = |request: &[u8]| {
        let checked = code(check_request(&catalog.params, request));
        assert_eq!(code(catalog.groups[0].answer(&[&good, request])), checked);
        checked
    };
    for length in [0, 1, 33, good.len() - 1] {
        assert_eq!(both(&good[..length]), "bad_length");
    }
    assert_eq!(both(&[&good[..], &[0]].concat()), "bad_length");
    assert_eq!(both(&[&[2], &good[1..]].concat()), "unknown_version");
    assert_eq!(both(&[2]), "unknown_version");

    // The last residue of each polynomial in turn: its prime is refused, and one less is not.
    let primes = [0, 1, 2].repeat(4).into_iter().chain([0, 1].repeat(3));
    for (poly, prime) in primes.map(|k| integers::PRIMES[k] as u32).enumerate() {
        for (residue, expected) in [(prime, "bad_encoding"), (prime - 1, "accepted")] {
            let mut request = good.clone();
            let end = 33 + (poly + 1) * 15_360;
            request[end - 4..end].copy_from_slice(&(residue << 2).to_le_bytes());
            assert_eq!(both(&request), expected, "polynomial {poly}");
        }
    }
}

#[test]
fn records_that_do_not_fit_a_group_are_refused() {
    let params = params(256, 256, 2);
    let record = |shard, index, bytes| Record { shard, index, bytes };
    let build =
        |group, seed: &[u8], records: &[_]| code(Group::build(&params, group, seed, records));
    let (full, long) = (&[1; 736][..], &[1; 737][..]);
    assert_eq!(build(1, &[0; 32], &[record(16, 0, full), record(31, 255, full)]), "accepted");
    for records in [
        &[record(15, 0, full)][..],
        &[record(32, 0, full)],
        &[record(16, 256, full)],
        &[record(16, 0, long)],
        &[record(16, 0, full), record(16, 0, full)],
    ] {
        assert_eq!(build(1, &[0; 32], records), "bad_record");
    }
    assert_eq!(build(2, &[0; 32], &[]), "bad_pir_params");
    assert_eq!(build(0, &[0; 31], &[]), "bad_length");
}

#[test]
fn the_device_refuses_malformed_choices_secrets_and_files() {
    let params = params(128, 128, 1);
    let ask = |hash: &[u8], choices: &[i32]| code(request(&params, hash, choices, &mut rng(1)));
    for choices in [&[0; 31][..], &[0; 33], &[128; 32], &[-2; 32], &[i32::MIN; 32]] {
        assert_eq!(ask(&CATALOG_HASH, choices), "bad_choice");
    }
    assert_eq!(ask(&[0; 31], &[0; 32]), "bad_length");

    let secret = Secret::generate(&mut rng(1));
    let stored = secret.to_bytes();
    assert_eq!(code(Secret::from_bytes(&stored[..1024])), "bad_length");
    assert_eq!(code(Secret::from_bytes(&[&[2], &stored[1..]].concat())), "unknown_version");
    assert_eq!(code(Secret::from_bytes(&[&stored[..1024], &[0xc0]].concat())), "bad_encoding");

    let open = |lengths: [usize; 3]| {
        let [seeds, masks, answer] = lengths.map(|length| vec![0xff; length]);
        code(decode(&params, &secret, &[0; 32], &seeds, &masks, &answer))
    };
    assert_eq!(open([32, 16_896, 12_800]), "accepted");
    for lengths in [[31, 16_896, 12_800], [32, 16_897, 12_800], [32, 16_896, 12_799], [0; 3]] {
        assert_eq!(open(lengths), "bad_length");
    }
}

#[test]
fn a_changed_mask_seed_or_answer_gives_none_of_the_records() {
    let catalog = Catalog::full(params(128, 128, 1));
    let (request, secret) = catalog.ask(&[7; 32], 1);
    let honest = [catalog.seeds.clone(), catalog.masks.clone(), catalog.answer(&request)];
    for changed in 0..3 {
        let mut files = honest.clone();
        files[changed][2] ^= 0x40;
        let [seeds, masks, answer] = &files;
        let records = decode(&catalog.params, &secret, &[7; 32], seeds, masks, answer).unwrap();
        for (shard, record) in records.into_iter().enumerate() {
            assert_ne!(record, Some(creative(&catalog.params, shard, 7)));
        }
    }
}

/// Otherwise `symbol + 2^23` would pass for the symbol, and a server could make an answer that is
/// valid for one choice alone.
#[test]
fn a_symbol_of_more_than_23_bits_fails_its_record() {
    let params = params(128, 128, 1);
    let secret = Secret::generate(&mut rng(1));
    // Under a zero mask, a constant answer puts one value in every slot.
    let open = |symbol: i128| {
        let mut answer = vec![0; params.answer_bytes()];
        let constant = integers::round(symbol << 25, integers::PLAIN) as u32;
        answer[..4].copy_from_slice(&constant.to_le_bytes());
        decode(&params, &secret, &[0; 32], &[0; 32], &vec![0; params.mask_bytes()], &answer)
            .unwrap()
    };
    assert!(open((1 << 23) - 1).iter().all(Option::is_some));
    assert!(open(1 << 23).iter().all(Option::is_none));
}
