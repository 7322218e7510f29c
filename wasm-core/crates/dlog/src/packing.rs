//! How digits make a value: v = v_0 + radix_0·(v_1 + radix_1·v_2).

/// One digit of a packed value. It holds `-headroom..radix - headroom`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    /// How many values the digit has.
    pub radix: i64,
    /// The most that noise moves it, either way.
    pub headroom: i64,
    /// The most that one ballot adds to it.
    pub cap: i64,
}

impl Field {
    /// The fewest ballots that add `amount` to this digit.
    pub(crate) fn ballots_for(self, amount: i64) -> i64 {
        (amount.max(0) + self.cap - 1) / self.cap
    }
}

/// The value with these digits, low first.
pub fn pack(fields: &[Field], digits: impl Iterator<Item = i64>) -> i64 {
    let terms = fields.iter().zip(digits);
    terms.fold((0, 1), |(sum, unit), (field, digit)| (sum + digit * unit, unit * field.radix)).0
}

/// The lowest value, which has the most negative noise in every digit.
pub fn lowest(fields: &[Field]) -> i64 {
    pack(fields, fields.iter().map(|field| -field.headroom))
}

/// The fewest ballots that reach `value` with the help of noise. `None` if no digits make it.
pub fn fewest_ballots(fields: &[Field], value: i64) -> Option<i64> {
    let (mut rest, mut fewest) = (value - lowest(fields), 0);
    for field in fields {
        fewest = fewest.max(field.ballots_for(rest.rem_euclid(field.radix) - 2 * field.headroom));
        rest = rest.div_euclid(field.radix);
    }
    (rest == 0).then_some(fewest)
}
