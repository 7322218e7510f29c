//! What a ballot can say about one ad, and which counters share a ciphertext.

use std::str::FromStr;

use crate::BallotError;

/// How many counters an ad has.
pub const COUNTERS: usize = 8;

/// One thing that is counted for each ad. `counter as usize` is its place in a list of counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Counter {
    View,
    Click,
    Conversion,
    FirstView,
    FirstClick,
    FirstConversion,
    ByInterest,
    BySearch,
}

impl Counter {
    /// The most that one ballot adds to it.
    pub fn cap(self) -> u8 {
        if self == Self::View { 3 } else { 1 }
    }

    /// Whether it counts views, and so takes the larger noise.
    pub(crate) fn counts_views(self) -> bool {
        matches!(self, Self::View | Self::FirstView | Self::ByInterest | Self::BySearch)
    }
}

/// Why the device chose the ad.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Reason {
    #[default]
    None,
    Interest,
    Search,
}

/// Whether a click or a conversion happened, and whether it was the device's first on that ad.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    #[default]
    None,
    Repeat,
    First,
}

/// One day on one ad. `first_view` and `reason` count only beside a view.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Activity {
    /// 0 to 3.
    pub views: u8,
    pub first_view: bool,
    pub reason: Reason,
    pub click: Action,
    pub conversion: Action,
}

/// No view, or 1 to 3 views × first or not × three reasons.
const VIEW_STATES: usize = 19;

/// Which counters a network keeps, and how they share ciphertexts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Views, clicks and conversions in one ciphertext an ad.
    Lean,
    /// All eight counters in three.
    Full,
    /// All eight in four, with room for much larger batches.
    Wide,
}

impl Layout {
    /// The counters in each of an ad's ciphertexts, low field first.
    pub fn planes(self) -> &'static [&'static [Counter]] {
        use Counter::*;
        match self {
            Self::Lean => &[&[View, Click, Conversion]],
            Self::Full => &[
                &[View, Click, Conversion],
                &[FirstView, FirstClick, FirstConversion],
                &[ByInterest, BySearch],
            ],
            Self::Wide => &[
                &[View, Click],
                &[FirstView, FirstClick],
                &[ByInterest, Conversion],
                &[BySearch, FirstConversion],
            ],
        }
    }

    /// The largest `max_batch` that it allows.
    pub fn batch_limit(self) -> u32 {
        if self == Self::Wide { 1 << 20 } else { 1 << 14 }
    }

    /// q: the table has 2^q rows.
    pub fn row_bits(self) -> usize {
        if self == Self::Lean { 4 } else { 8 }
    }

    /// The row that stands for `activity`, whose views must be at most 3. It does not branch on it.
    pub fn row(self, activity: &Activity) -> u8 {
        let Activity { views, first_view, reason, click, conversion } = *activity;
        let (click, conversion) = (click as u8, conversion as u8);
        if self == Self::Lean {
            return views + 4 * click.div_ceil(2) + 8 * conversion.div_ceil(2);
        }
        let seen = views.div_ceil(3);
        let view_state = views + seen * 3 * (u8::from(first_view) + 2 * reason as u8);
        view_state + VIEW_STATES as u8 * (click + 3 * conversion)
    }

    /// What a row adds to each counter. Row 0 and the rows that pad the table add nothing.
    pub fn counts(self, row: usize) -> [i64; COUNTERS] {
        let counts = match self {
            Self::Lean if row < 16 => [row & 3, row >> 2 & 1, row >> 3, 0, 0, 0, 0, 0],
            Self::Full | Self::Wide if row < 9 * VIEW_STATES => {
                let (click, conversion) = (row / VIEW_STATES % 3, row / VIEW_STATES / 3);
                let (views, first_view, reason) = match (row % VIEW_STATES).checked_sub(1) {
                    Some(state) => (1 + state % 3, state / 3 % 2, state / 6),
                    None => (0, 0, 0),
                };
                [
                    views,
                    click.min(1),
                    conversion.min(1),
                    first_view,
                    click / 2,
                    conversion / 2,
                    reason % 2,
                    reason / 2,
                ]
            }
            _ => [0; COUNTERS],
        };
        counts.map(|count| count as i64)
    }
}

impl FromStr for Layout {
    type Err = BallotError;

    fn from_str(name: &str) -> Result<Self, BallotError> {
        match name {
            "lean" => Ok(Self::Lean),
            "full" => Ok(Self::Full),
            "wide" => Ok(Self::Wide),
            _ => Err(BallotError::Rules("layout must be lean, full or wide".into())),
        }
    }
}

impl FromStr for Reason {
    type Err = BallotError;

    fn from_str(name: &str) -> Result<Self, BallotError> {
        match name {
            "none" => Ok(Self::None),
            "interest" => Ok(Self::Interest),
            "search" => Ok(Self::Search),
            _ => Err(BallotError::Entries("a reason must be none, interest or search")),
        }
    }
}

impl FromStr for Action {
    type Err = BallotError;

    fn from_str(name: &str) -> Result<Self, BallotError> {
        match name {
            "none" => Ok(Self::None),
            "repeat" => Ok(Self::Repeat),
            "first" => Ok(Self::First),
            _ => Err(BallotError::Entries("a click or conversion must be none, repeat or first")),
        }
    }
}
