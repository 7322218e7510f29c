use super::*;

const SHARD_SIZES: [u32; 6] = [128, 256, 512, 1024, 2048, 4096];

fn one_group(shard_size: u32, symbols: u32) -> Params {
    params(shard_size, symbols, shard_size.div_ceil(2048))
}

/// Every lane is asked for each edge of a baby step, of a lane and of a block, and for nothing.
fn fetches_the_edges(params: Params) {
    let (m, h) = (params.shard_size(), params.lane_size());
    let content = |shard, index| match (shard % 2, index) {
        (0, 63) => Some(vec![0; params.record_bytes()]),
        (1, 63) => Some(vec![0xff; params.record_bytes()]),
        (1, 64) => None,
        _ => Some(creative(&params, shard, index)),
    };
    let catalog = Catalog::new(params, content);
    let edges = [0, 63, 64, h as i32 - 1, (m - h) as i32, m as i32 - 1, -1];
    for turn in 0..edges.len() {
        let choices: Vec<_> = edges.into_iter().cycle().skip(turn).take(params.shards()).collect();
        let records = catalog.fetch(&choices, turn as u64);
        assert_eq!(records.len(), params.shards());
        for (shard, (record, &choice)) in records.iter().zip(&choices).enumerate() {
            let expected = usize::try_from(choice)
                .ok()
                .map(|index| content(shard, index).unwrap_or(vec![0; params.record_bytes()]));
            assert!(*record == expected, "m = {m}, shard {shard}, choice {choice}");
        }
    }
}

#[test]
fn every_shard_size_returns_the_chosen_shortest_records() {
    for m in SHARD_SIZES {
        fetches_the_edges(one_group(m, m.min(2048)));
    }
}

/// `BLINDTAB_FULL=1` tries the sizes in between too.
#[test]
fn the_smallest_and_largest_shards_return_the_chosen_longest_records() {
    let is_full = std::env::var_os("BLINDTAB_FULL").is_some();
    for &m in if is_full { &SHARD_SIZES[..] } else { &[128, 4096] } {
        fetches_the_edges(one_group(m, 14_336));
    }
}

#[test]
fn the_parts_of_several_groups_join_into_one_answer() {
    fetches_the_edges(params(512, 1024, 3));
    fetches_the_edges(params(4096, 2048, 4));
}

#[test]
fn short_creatives_are_padded_with_zeros_and_empty_shards_are_zeros() {
    let content = |shard, _| (shard == 3).then(|| b"an ad".to_vec());
    let records = Catalog::new(params(128, 128, 1), content).fetch(&[9; 32], 1);
    assert_eq!(records[3], Some([&b"an ad"[..], &[0; 363]].concat()));
    assert_eq!(records[4], Some(vec![0; 368]));
}

#[test]
fn a_stored_secret_opens_the_answer_and_another_secret_does_not() {
    let catalog = Catalog::full(params(128, 128, 1));
    let (request, secret) = catalog.ask(&[5; 32], 1);
    let answer = catalog.answer(&request);
    let expected = Some(creative(&catalog.params, 0, 5));

    let restored = Secret::from_bytes(&secret.to_bytes()).unwrap();
    assert_eq!(catalog.open(&restored, &[5; 32], &answer)[0], expected);
    assert_ne!(catalog.open(&catalog.ask(&[5; 32], 2).1, &[5; 32], &answer)[0], expected);
}

#[test]
fn the_mask_alone_equals_the_mask_of_a_built_group() {
    let params = params(256, 512, 2);
    let records = [Record { shard: 20, index: 255, bytes: b"an ad" }];
    let group = Group::build(&params, 1, &[7; 32], &records).unwrap();
    assert!(crate::mask(&params, 1, &[7; 32], &records).unwrap() == group.mask());
    assert!(crate::mask(&params, 1, &[7; 32], &[]).unwrap() != group.mask());
}
