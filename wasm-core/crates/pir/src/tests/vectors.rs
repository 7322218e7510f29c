use blindtab_group::sha256;
use zeroize::Zeroizing;

use super::*;
use crate::client::request::encrypt_choices;
use crate::ring::{N, PLAIN, Q0};
use crate::server::records::Plaintexts;
use crate::server::{build, rns};
use crate::xof::Role;

/// One empty block of 128 by 128 with a zero seed; `s = X`, no errors, and one choice. Two other
/// programs, written apart from this one, gave these values.
#[test]
fn the_smallest_case_gives_the_known_answers() {
    let params = params(128, 128, 1);
    let constant_term = |mut poly: rns::Poly| {
        Q0.inverse(&mut poly);
        poly[0]
    };
    assert_eq!(constant_term(rns::public::<1>(Role::BabyKey, 0)[0]), 511_148_595);
    assert_eq!(constant_term(build::baby_steps(&params, 0).unwrap().0[63][0]), 355_414_064);
    let mut m = rns::ZERO;
    Plaintexts::new(&params, &vec![None; N], 0, &[0; 32]).unwrap().column(1, &mut m);
    assert_eq!(PLAIN.centre(m[0]), -257_687);

    let secret = Secret(Zeroizing::new((0..N).map(|i| i32::from(i == 1)).collect()));
    let choices: Vec<_> = (0..32).map(|shard| if shard == 17 { 5 } else { -1 }).collect();
    let body = encrypt_choices(&params, &choices, &secret, &mut || Zeroizing::new(vec![0; N]));
    let group = Group::build(&params, 0, &[0; 32], &[]).unwrap();
    let answer = group.answer(&[&[&[1], &CATALOG_HASH[..], &body].concat()]).unwrap().concat();

    let prefixes = [group.mask(), &body, &answer].map(|bytes| hex::encode(&sha256(bytes)[..4]));
    assert_eq!(prefixes, ["4eef7991", "5e8ab246", "d5cdc1e9"]);
}
