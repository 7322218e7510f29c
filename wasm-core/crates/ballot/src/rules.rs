//! An epoch's ballot rules, and the mixed-radix packing of counters that follows from them.

use crate::{BallotError, COUNTERS, Counter, Layout};

const MAX_ADS: u32 = 1 << 17;
const MAX_TRUSTEES: u32 = 5;
const MAX_SIGMA: u32 = 1024;
/// Decoding finds discrete logs below this.
const MAX_PACKED: u128 = 1 << 44;

/// The numbers in a manifest, not yet checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    /// A: how many ads a ballot covers.
    pub ads: u32,
    /// Which counters are kept.
    pub layout: Layout,
    /// How many trustees each add noise.
    pub trustees: u32,
    /// B_max: the most ballots in a batch.
    pub max_batch: u32,
    /// σ of one trustee's noise on views, first views and reasons.
    pub view_sigma: u32,
    /// σ on the other counters. Both are 0 in a network without noise.
    pub flag_sigma: u32,
}

/// One digit of a packed value. It holds `-headroom..radix - headroom`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    /// B_max·cap + 2·headroom + 1.
    pub radix: i64,
    /// The most that all trustees' noise moves it, either way.
    pub headroom: i64,
}

/// Settings under which no batch can overflow a counter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rules {
    settings: Settings,
    fields: Vec<Field>,
}

impl Rules {
    /// Noise is cut at this many σ.
    pub const NOISE_CUT: i64 = 7;

    /// Checks every limit.
    pub fn new(settings: Settings) -> Result<Self, BallotError> {
        let Settings { ads, layout, trustees, max_batch, view_sigma, flag_sigma } = settings;
        for (name, value, min, max) in [
            ("ads", ads, 1, MAX_ADS),
            ("trustees", trustees, 1, MAX_TRUSTEES),
            ("maxBatch", max_batch, 1, layout.batch_limit()),
            ("viewSigma", view_sigma, 0, MAX_SIGMA),
            ("flagSigma", flag_sigma, 0, MAX_SIGMA),
        ] {
            if !(min..=max).contains(&value) {
                return Err(BallotError::Rules(format!(
                    "{name} is {value}; it must be from {min} to {max}"
                )));
            }
        }
        if (view_sigma == 0) != (flag_sigma == 0) {
            return Err(BallotError::Rules("the two sigmas must both be 0, or neither".into()));
        }
        let mut rules = Self { settings, fields: Vec::new() };
        rules.fields = (0..layout.planes()[0].len()).map(|place| rules.field(place)).collect();
        if rules.fields.iter().map(|field| field.radix as u128).product::<u128>() > MAX_PACKED {
            return Err(BallotError::Rules(
                "counters and noise need more than 44 bits; lower maxBatch or the sigmas".into(),
            ));
        }
        Ok(rules)
    }

    /// All planes share their radices, so a field fits the largest counter in its place.
    fn field(&self, place: usize) -> Field {
        let counters = self.layout().planes().iter().filter_map(|plane| plane.get(place));
        let (cap, sigma) = counters.fold((0, 0), |(cap, sigma), &counter| {
            (counter.cap().max(cap), self.sigma(counter).max(sigma))
        });
        let headroom = Self::NOISE_CUT * i64::from(self.settings.trustees * sigma);
        let radix = i64::from(self.settings.max_batch) * i64::from(cap) + 2 * headroom + 1;
        Field { radix, headroom }
    }

    /// The numbers that were checked.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings as six little-endian u32, for transcripts. The layout is given by its planes.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Settings { ads, trustees, max_batch, view_sigma, flag_sigma, .. } = self.settings;
        let numbers = [ads, self.planes() as u32, trustees, max_batch, view_sigma, flag_sigma];
        numbers.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// A.
    pub fn ads(&self) -> usize {
        self.settings.ads as usize
    }

    /// Which counters are kept.
    pub fn layout(&self) -> Layout {
        self.settings.layout
    }

    /// S: ciphertexts for each ad.
    pub fn planes(&self) -> usize {
        self.layout().planes().len()
    }

    /// N = S·A. Plane s of ad i is at s·A + i.
    pub fn ciphertexts(&self) -> usize {
        self.planes() * self.ads()
    }

    /// σ of one trustee's noise on a counter.
    pub fn sigma(&self, counter: Counter) -> u32 {
        if counter.counts_views() { self.settings.view_sigma } else { self.settings.flag_sigma }
    }

    /// The digits of a packed value, low first.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// v_0 + radix_0·(v_1 + radix_1·v_2), over one plane's counters. Counts may be negative.
    pub fn pack(&self, plane: usize, counts: &[i64; COUNTERS]) -> i64 {
        let digits = self.layout().planes()[plane].iter().zip(&self.fields);
        digits
            .rev()
            .fold(0, |high, (&counter, field)| counts[counter as usize] + field.radix * high)
    }

    /// The counts that [`Rules::pack`] turns into `packed`, with 0 for other planes' counters.
    /// `None` if no counts within the fields do.
    pub fn unpack(&self, plane: usize, packed: i64) -> Option<[i64; COUNTERS]> {
        let mut counts = [0; COUNTERS];
        let mut rest = packed;
        for (&counter, field) in self.layout().planes()[plane].iter().zip(&self.fields) {
            let shifted = rest.checked_add(field.headroom)?;
            counts[counter as usize] = shifted.rem_euclid(field.radix) - field.headroom;
            rest = shifted.div_euclid(field.radix);
        }
        (rest == 0).then_some(counts)
    }

    /// V\[row\]\[plane\]: what a row of the table encrypts in one plane.
    pub fn row_value(&self, row: usize, plane: usize) -> u64 {
        self.pack(plane, &self.layout().counts(row)) as u64
    }
}
