use std::collections::HashSet;

use blindtab_ballot::{Action, Activity, COUNTERS, Counter, Layout, Reason, Rules, Settings};
use blindtab_group::Coded;

const LAYOUTS: [Layout; 3] = [Layout::Lean, Layout::Full, Layout::Wide];

fn noisy(layout: Layout, trustees: u32) -> Settings {
    let max_batch = layout.batch_limit();
    Settings { ads: 10, layout, trustees, max_batch, view_sigma: 32, flag_sigma: 8 }
}

#[test]
fn full_with_three_trustees_has_the_documented_radices() {
    let rules = Rules::new(noisy(Layout::Full, 3)).unwrap();
    let radices: Vec<_> = rules.fields().iter().map(|field| field.radix).collect();
    assert_eq!(radices, [50497, 17729, 16721]);
}

#[test]
fn every_activity_has_a_row_that_counts_it() {
    let actions = [Action::None, Action::Repeat, Action::First];
    let reasons = [Reason::None, Reason::Interest, Reason::Search];
    let mut rows = HashSet::new();
    for i in 0..4 * 2 * 27 {
        let (views, first_view) = ((i % 4) as u8, i / 4 % 2 == 1);
        let (reason, click, conversion) =
            (reasons[i / 8 % 3], actions[i / 24 % 3], actions[i / 72]);
        let activity = Activity { views, first_view, reason, click, conversion };
        let mut expected = [
            false,
            click != Action::None,
            conversion != Action::None,
            views > 0 && first_view,
            click == Action::First,
            conversion == Action::First,
            views > 0 && reason == Reason::Interest,
            views > 0 && reason == Reason::Search,
        ]
        .map(i64::from);
        expected[0] = views.into();
        assert_eq!(Layout::Full.counts(Layout::Full.row(&activity).into()), expected);
        expected[3..].fill(0);
        assert_eq!(Layout::Lean.counts(Layout::Lean.row(&activity).into()), expected);
        rows.insert(Layout::Full.row(&activity));
    }
    assert_eq!(rows.len(), 171);
    assert!((171..256).all(|row| Layout::Full.counts(row) == [0; COUNTERS]));
}

#[test]
fn the_fullest_and_emptiest_batches_unpack_under_the_largest_noise() {
    for (layout, trustees) in LAYOUTS.into_iter().flat_map(|l| (1..=5).map(move |t| (l, t))) {
        let rules = Rules::new(noisy(layout, trustees)).unwrap();
        for (plane, counters) in layout.planes().iter().enumerate() {
            for corner in 0..1 << counters.len() {
                let mut counts = [0; COUNTERS];
                for (place, &counter) in counters.iter().enumerate() {
                    let noise = Rules::NOISE_CUT * i64::from(trustees * rules.sigma(counter));
                    let most = i64::from(layout.batch_limit()) * i64::from(counter.cap()) + noise;
                    counts[counter as usize] = if corner >> place & 1 == 1 { most } else { -noise };
                }
                assert_eq!(rules.unpack(plane, rules.pack(plane, &counts)), Some(counts));
            }
            assert_eq!(rules.unpack(plane, 0), Some([0; COUNTERS]));
        }
    }
}

#[test]
fn one_ballot_past_the_limit_would_overflow() {
    let exact = Settings { view_sigma: 0, flag_sigma: 0, ..noisy(Layout::Full, 1) };
    let rules = Rules::new(exact).unwrap();
    let mut counts = [0; COUNTERS];
    counts[Counter::Conversion as usize] = i64::from(exact.max_batch) + 1;
    assert_eq!(rules.unpack(0, rules.pack(0, &counts)), None);
    assert_eq!(rules.unpack(0, -1), None);
    assert_eq!(rules.unpack(0, i64::MAX), None);
}

#[test]
fn rules_outside_the_limits_are_refused() {
    let good = noisy(Layout::Full, 2);
    for bad in [
        Settings { ads: 0, ..good },
        Settings { ads: 131_073, ..good },
        Settings { trustees: 0, ..good },
        Settings { trustees: 6, ..good },
        Settings { max_batch: 0, ..good },
        Settings { max_batch: good.max_batch + 1, ..good },
        Settings { flag_sigma: 0, ..good },
        Settings { view_sigma: 1000, ..good },
        Settings { view_sigma: u32::MAX, ..good },
    ] {
        assert_eq!(Rules::new(bad).unwrap_err().code(), "bad_rules", "{bad:?}");
    }
}
