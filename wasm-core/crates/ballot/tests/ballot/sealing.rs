use blindtab_ballot::{Action, Activity, Entry, Header, Layout, PadSecret, Reason, Sum};
use blindtab_group::Coded;

use crate::network::{HEADER, Network, seeded, views};

const EVERYTHING: Activity = Activity {
    views: 3,
    first_view: true,
    reason: Reason::Search,
    click: Action::First,
    conversion: Action::First,
};

#[test]
fn three_devices_report_and_the_sum_holds_exactly_their_counts() {
    for layout in [Layout::Lean, Layout::Full, Layout::Wide] {
        let network = Network::new(70, layout);
        let busy: Vec<_> = (0..32).map(|j| views(69 - 2 * j, 1 + j as u8 % 3)).collect();
        let light = [Entry { slot: 69, activity: EVERYTHING }, views(0, 1)];
        let days = [&busy[..], &light, &[]];

        let ballots: Vec<_> =
            days.iter().zip(1..).map(|(day, seed)| network.seal(seed, day).unwrap()).collect();
        assert!(ballots.iter().all(|ballot| ballot.len() == network.rules.ballot_bytes()));
        assert_eq!(Header::read(&ballots[0]), Ok(HEADER));

        let verified = network.verify_all(&ballots);
        assert!(verified.verdicts.iter().all(Result::is_ok));
        network.assert_holds(&verified, &days.concat());
    }
}

#[test]
fn any_number_of_ads_works_from_the_first_slot_to_the_last() {
    for ads in [1, 2, 31, 32, 33, 128, 129, 700] {
        let network = Network::new(ads, Layout::Lean);
        let mut entries = vec![views(ads - 1, 2), views(0, 3)];
        entries.truncate(ads as usize);
        let verified = network.verify_all(&[network.seal(1, &entries).unwrap()]);
        assert!(verified.verdicts[0].is_ok(), "{ads} ads");
        network.assert_holds(&verified, &entries);
    }
}

#[test]
fn stored_sums_add_and_subtract() {
    let network = Network::new(5, Layout::Full);
    let rules = &network.rules;
    let ballots = [1, 2].map(|seed| network.seal(seed, &[views(4, 1)]).unwrap());
    let [first, second] = ballots.each_ref().map(|b| Sum::encode_ballot(rules, b).unwrap());
    let both = network.verify_all(&ballots).sum.to_bytes();

    let mut rest = Sum::from_bytes(rules, &both).unwrap();
    rest.subtract(&Sum::from_bytes(rules, &first).unwrap());
    assert_eq!(rest.to_bytes(), second);

    let code = |bytes: &[u8]| Sum::from_bytes(rules, bytes).err().unwrap().code();
    assert_eq!(code(&both[..both.len() - 1]), "bad_length");
    assert_eq!(code(&[&both[..], &[0]].concat()), "bad_length");
    assert_eq!(code(&[&[2], &both[1..]].concat()), "unknown_version");
    assert_eq!(code(&[&both[..both.len() - 1], &[0xff]].concat()), "bad_encoding");
}

#[test]
fn entries_that_no_ballot_can_hold_are_refused() {
    let network = Network::new(40, Layout::Lean);
    let too_many: Vec<_> = (0..33).map(|slot| views(slot, 1)).collect();
    for entries in [&too_many[..], &[views(40, 1)], &[views(1, 4)], &[views(1, 1), views(1, 2)]] {
        assert_eq!(network.seal(1, entries).unwrap_err().code(), "bad_entries");
    }
}

#[test]
fn a_pad_that_is_damaged_or_not_this_secrets_seals_nothing() {
    let network = Network::new(640, Layout::Lean);
    let (rules, keys) = (&network.rules, &network.keys);
    let secret = |seed| PadSecret::generate(&mut seeded(seed));
    let seal = |seed, keys: &[u8], pad: &[u8]| {
        secret(seed).seal(rules, keys, pad, &HEADER, &[], &mut seeded(0)).map_err(|e| e.code())
    };
    let pad = network.pad(&secret(1));
    assert!(network.verify(&seal(1, keys, &pad).unwrap()).is_ok());

    let slice = secret(1).slice(rules, keys, 0).unwrap().len();
    let swapped = [&pad[slice..2 * slice], &pad[..slice], &pad[2 * slice..]].concat();
    let other_keys = [&keys[32..], &keys[..32]].concat();
    assert_eq!(seal(2, keys, &pad), Err("bad_pad"));
    assert_eq!(seal(1, &other_keys, &pad), Err("bad_pad"));
    assert_eq!(seal(1, keys, &swapped), Err("bad_pad"));
    assert_eq!(seal(1, keys, &vec![0; pad.len()]), Err("bad_pad"));
    assert_eq!(seal(1, keys, &pad[1..]), Err("bad_length"));
}

#[test]
fn no_pad_is_made_from_keys_that_hide_nothing_or_do_not_decode() {
    let network = Network::new(3, Layout::Lean);
    let secret = PadSecret::generate(&mut seeded(1));
    let code = |keys: &[u8], index| secret.slice(&network.rules, keys, index).unwrap_err().code();
    assert_eq!(code(&[&network.keys[..64], &[0; 32]].concat(), 0), "bad_pad");
    assert_eq!(code(&[0xff; 96], 0), "bad_encoding");
    assert_eq!(code(&network.keys[..64], 0), "bad_length");
    assert_eq!(code(&network.keys, network.rules.pad_slices()), "bad_pad");
}
