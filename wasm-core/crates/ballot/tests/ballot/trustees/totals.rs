use blindtab_ballot::trustee::{Totals, check_totals, mask_sum};
use blindtab_ballot::{COUNTERS, Layout, Rules, Settings};

use super::committee::{Committee, EXACT, NOISED, code, slices};

/// Every counter of `ballots` maximal ballots, with all trustees' noise at `sign`·7σ.
fn extreme(rules: &Rules, ballots: u32, sign: i32) -> Totals {
    let mut totals = [0; COUNTERS];
    for &counter in rules.layout().planes().iter().copied().flatten() {
        let noise = (7 * rules.settings().trustees * rules.sigma(counter)) as i32;
        totals[counter as usize] = ballots as i32 * i32::from(counter.cap()) + sign * noise;
    }
    totals
}

/// Each of the largest totals needs a kangaroo, so the second waits for `BLINDTAB_FULL=1`.
#[test]
fn the_largest_batch_of_maximal_ballots_opens_with_the_most_noise_either_way() {
    let many = u32::from(std::env::var_os("BLINDTAB_FULL").is_some());
    for layout in [Layout::Lean, Layout::Full, Layout::Wide] {
        let max_batch = layout.batch_limit();
        let committee =
            Committee::new(Settings { ads: 4, layout, max_batch, trustees: 5, ..NOISED });
        let totals = [(max_batch, 1), (many * max_batch, -1), (0, -1), (0, 0)]
            .map(|(ballots, sign)| extreme(&committee.rules, ballots, sign));
        assert_eq!(committee.open(&committee.encrypt(1, &totals), max_batch).unwrap(), totals);
    }
}

#[test]
fn one_ballot_more_is_refused_whether_or_not_it_is_declared() {
    let committee = Committee::new(Settings { max_batch: 100, ..NOISED });
    let open = |ballots, declared| {
        let tally = committee.encrypt(1, &[extreme(&committee.rules, ballots, 1)]);
        code(committee.open(&tally, declared))
    };
    assert_eq!(open(100, 100), "accepted");
    assert_eq!(open(101, 101), "bad_batch");
    assert_eq!(open(101, 100), "corrupt_batch");
}

#[test]
fn empty_ballots_open_to_zero() {
    let committee = Committee::new(EXACT);
    assert_eq!(committee.open(&committee.encrypt(1, &[]), 1).unwrap(), [[0; COUNTERS]; 5]);
}

#[test]
fn a_count_in_the_spare_field_is_corrupt() {
    let committee = Committee::new(EXACT);
    let radix = committee.rules.fields()[1].radix as i32;
    let tally = committee.encrypt(1, &[[0, 0, 0, 0, 0, 0, 0, radix]]);
    assert_eq!(code(committee.open(&tally, 5)), "corrupt_batch");
}

struct Opened {
    rules: Rules,
    sum: Vec<u8>,
    shares: Vec<Vec<u8>>,
    totals: Vec<Totals>,
}

impl Opened {
    fn new(layout: Layout) -> Self {
        let committee = Committee::new(Settings { layout, ..NOISED });
        let tally = committee.encrypt(1, &[[9, 2, -1, 4, 1, 0, 5, 3]; 5]);
        let totals = committee.open(&tally, 5).unwrap();
        let shares = committee.answer(&tally.batch).unwrap();
        Self { rules: committee.rules, sum: tally.sum.to_bytes(), shares, totals }
    }

    fn verdict(&self, totals: &[Totals], slots: &[usize]) -> &'static str {
        code(check_totals(&self.rules, &self.sum, &slices(&self.shares), totals, slots))
    }
}

const ALL: [usize; 5] = [0, 1, 2, 3, 4];

#[test]
fn changing_any_one_total_is_noticed() {
    for opened in [Layout::Lean, Layout::Full, Layout::Wide].map(Opened::new) {
        assert_eq!(opened.verdict(&opened.totals, &ALL), "accepted");
        for (index, change) in (0..5 * COUNTERS).flat_map(|index| [(index, 1), (index, -1)]) {
            let mut totals = opened.totals.clone();
            totals.as_flattened_mut()[index] += change;
            assert_eq!(opened.verdict(&totals, &ALL), "bad_totals");
        }
    }
}

#[test]
fn totals_that_pack_to_the_same_value_are_refused() {
    let opened = Opened::new(Layout::Full);
    let mut totals = opened.totals.clone();
    totals[0][0] += opened.rules.fields()[0].radix as i32;
    totals[0][1] -= 1;
    let pack = |totals: &[Totals]| opened.rules.pack(0, &totals[0].map(i64::from));
    assert_eq!(pack(&totals), pack(&opened.totals));
    assert_eq!(opened.verdict(&totals, &ALL), "bad_totals");
    assert_eq!(opened.verdict(&[[i32::MAX; COUNTERS]; 5], &ALL), "bad_totals");
}

#[test]
fn a_masked_sum_proves_its_own_slots_and_no_others() {
    let mut opened = Opened::new(Layout::Full);
    opened.sum = mask_sum(&opened.rules, &opened.sum, &[1, 4]).unwrap();
    assert_eq!(opened.sum[1..].chunks(32).filter(|point| *point != [0; 32]).count(), 2 * 3);
    assert_eq!(opened.verdict(&opened.totals, &[4, 1]), "accepted");
    assert_eq!(opened.verdict(&opened.totals, &[1, 2]), "bad_totals");
    assert_eq!(opened.verdict(&opened.totals, &[5]), "bad_totals");
    assert_eq!(opened.verdict(&opened.totals[..4], &[1]), "bad_totals");
    assert_eq!(code(mask_sum(&opened.rules, &opened.sum, &[5])), "bad_totals");
}
