//! `spiral ITEMS`: for each line of input, answers one query for a 40,960-byte item and prints the
//! milliseconds of processor time that it took.
//!
//! Spiral uses AVX2 only if it is compiled for it, and is then much faster. It has its own process
//! so that it can be built for this processor while Blindtab is built as it ships.

use cpu_time::ProcessTime;
use spiral_rs::aligned_memory::AlignedMemory64;
use spiral_rs::client::Client;
use spiral_rs::params::Params;
use spiral_rs::server::{generate_random_db_and_get_item, process_query};
use spiral_rs::util::params_from_json;

/// The two dimensions are (6, 1) for 128 items and (8, 4) for 4,096.
fn settings(items: usize) -> Params {
    let first = 6 + 2 * (items.ilog2() - 7) / 5;
    let second = items.ilog2() - first;
    params_from_json(&format!(
        r#"{{"n": 2, "p": 256, "q2_bits": 20, "t_gsw": 8, "t_conv": 4, "t_exp_left": 8,
            "t_exp_right": 56, "instances": 5, "nu_1": {first}, "nu_2": {second}}}"#
    ))
}

/// A database of 128 items, from which one was fetched correctly.
fn checked_database() -> AlignedMemory64 {
    let params = settings(128);
    let mut client = Client::init(&params);
    let keys = client.generate_keys();
    let (item, database) = generate_random_db_and_get_item(&params, 77);
    let answer = process_query(&params, &keys, &client.generate_query(77), database.as_slice());
    assert!(client.decode_response(&answer) == item.to_vec(8, params.modp_words_per_chunk()));
    database
}

fn main() {
    let items: usize = std::env::args().nth(1).and_then(|n| n.parse().ok()).expect("an item count");
    // Time does not depend on content, and repeating is much quicker than generating.
    let small = checked_database();
    let mut database = AlignedMemory64::new(small.len() * items / 128);
    for part in database.as_mut_slice().chunks_mut(small.len()) {
        part.copy_from_slice(small.as_slice());
    }

    let params = settings(items);
    let mut client = Client::init(&params);
    let (keys, query) = (client.generate_keys(), client.generate_query(77));
    for _ in std::io::stdin().lines() {
        let start = ProcessTime::now();
        std::hint::black_box(process_query(&params, &keys, &query, database.as_slice()));
        println!("{}", 1e3 * start.elapsed().as_secs_f64());
    }
}
