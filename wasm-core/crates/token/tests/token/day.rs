use blindtab_group::Coded;
use blindtab_token::day::{AwaitingTokens, DayTokens, Purpose, Request, check};
use blindtab_token::{SecretKey, TokenError, poprf};

use crate::rng;

const MANIFEST: [u8; 32] = [7; 32];
const DAY: u32 = 20_000;

/// A server, and a device that has stored and sent its request.
struct Exchange {
    key: SecretKey,
    state: Vec<u8>,
    request: Vec<u8>,
}

impl Exchange {
    fn new(days: usize) -> Self {
        let key = SecretKey::generate(&mut rng(1));
        let waiting = AwaitingTokens::new(days, &mut rng(2)).unwrap();
        Self { key, state: waiting.to_bytes().to_vec(), request: waiting.request() }
    }

    fn reply(&self, key: &SecretKey, manifest: &[u8; 32], day: u32) -> Vec<u8> {
        Request::from_bytes(&self.request).unwrap().issue(key, manifest, day).unwrap()
    }

    fn honest_reply(&self) -> Vec<u8> {
        self.reply(&self.key, &MANIFEST, DAY)
    }

    fn finish(&self, reply: &[u8]) -> Result<Vec<DayTokens>, TokenError> {
        AwaitingTokens::from_bytes(&self.state)?.finish(
            self.key.public_key(),
            &MANIFEST,
            DAY,
            reply,
        )
    }
}

#[test]
fn a_device_gets_a_ballot_token_and_a_fetch_token_for_each_day() {
    let exchange = Exchange::new(31);
    assert_eq!(Request::from_bytes(&exchange.request).unwrap().days(), 31);
    let tokens = exchange.finish(&exchange.honest_reply()).unwrap();

    assert!(tokens.iter().map(|tokens| tokens.day).eq(DAY..DAY + 31));
    for DayTokens { day, ballot, fetch } in tokens {
        assert!(check(&exchange.key, &MANIFEST, day, Purpose::Ballot, &ballot));
        assert!(check(&exchange.key, &MANIFEST, day, Purpose::Fetch, &fetch));
    }
}

#[test]
fn a_token_is_the_rfcs_output_for_the_documented_public_input() {
    let exchange = Exchange::new(2);
    let token = exchange.finish(&exchange.honest_reply()).unwrap()[1].fetch;
    let info = [&b"blindtab/day-token/v1"[..], &MANIFEST, &[0x21, 0x4e, 0, 0], &[1]].concat();
    assert_eq!(poprf::evaluate(&exchange.key, &info, &token[..32]).unwrap(), token[32..]);
}

#[test]
fn a_token_is_good_for_one_key_manifest_day_and_purpose() {
    let exchange = Exchange::new(1);
    let token = exchange.finish(&exchange.honest_reply()).unwrap()[0].ballot;
    let key = &exchange.key;

    assert!(!check(&SecretKey::generate(&mut rng(9)), &MANIFEST, DAY, Purpose::Ballot, &token));
    assert!(!check(key, &[8; 32], DAY, Purpose::Ballot, &token));
    assert!(!check(key, &MANIFEST, DAY + 1, Purpose::Ballot, &token));
    assert!(!check(key, &MANIFEST, DAY, Purpose::Fetch, &token));
    for length in [0, 31, 32, 95] {
        assert!(!check(key, &MANIFEST, DAY, Purpose::Ballot, &token[..length]));
    }
    for position in [0, 31, 32, 95] {
        let mut altered = token;
        altered[position] ^= 1;
        assert!(!check(key, &MANIFEST, DAY, Purpose::Ballot, &altered));
    }
}

#[test]
fn a_server_cannot_mark_a_device_by_issuing_on_other_terms() {
    let exchange = Exchange::new(2);
    let other_key = exchange.reply(&SecretKey::generate(&mut rng(9)), &MANIFEST, DAY);
    let mut last_token_marked = exchange.honest_reply();
    let last = other_key.len() - 96;
    last_token_marked[last..].copy_from_slice(&other_key[last..]);

    let first_day_alone = [&[1, 1], &exchange.honest_reply()[2..][..2 * 96]].concat();

    for reply in [
        first_day_alone,
        other_key,
        last_token_marked,
        exchange.reply(&exchange.key, &[8; 32], DAY),
        exchange.reply(&exchange.key, &MANIFEST, DAY + 1),
        Exchange::new(1).honest_reply(),
    ] {
        assert_eq!(exchange.finish(&reply).err(), Some(TokenError::Proof));
    }
}

#[test]
fn a_repeated_request_gets_the_same_reply() {
    assert_eq!(Exchange::new(3).honest_reply(), Exchange::new(3).honest_reply());
}

#[test]
fn a_malformed_request_is_refused_with_its_cause() {
    let good = Exchange::new(1).request;
    let code = |bytes: &[u8]| Request::from_bytes(bytes).err().unwrap().code();
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();

    assert_eq!(code(&[]), "bad_length");
    assert_eq!(code(&good[..good.len() - 1]), "bad_length");
    assert_eq!(code(&[&good[..], &[0]].concat()), "bad_length");
    assert_eq!(code(&with(0, &[2])), "unknown_version");
    assert_eq!(code(&with(1, &[0])), "bad_token_request");
    assert_eq!(code(&with(1, &[32])), "bad_token_request");
    assert_eq!(code(&with(2, &[0; 32])), "bad_encoding");
    assert_eq!(code(&with(34, &[0xff; 32])), "bad_encoding");
}

#[test]
fn days_cannot_run_past_the_end_of_the_calendar() {
    let exchange = Exchange::new(2);
    let request = Request::from_bytes(&exchange.request).unwrap();
    let error = request.issue(&exchange.key, &MANIFEST, u32::MAX).unwrap_err();
    assert_eq!(error.code(), "bad_token_request");
}
