//! Values as JavaScript holds them: names as strings and every number a float.

use blindtab_group::codec;

use crate::{Activity, BallotError, Entry, Header, Rules, Settings};

/// `None` for a fraction, a negative number or NaN, which a cast would turn into some other value.
fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}

impl Rules {
    /// `numbers` are ads, trustees, the largest batch, and the σ of views and of flags.
    pub fn parse(layout: &str, numbers: [f64; 5]) -> Result<Self, BallotError> {
        let [Some(ads), Some(trustees), Some(max_batch), Some(view_sigma), Some(flag_sigma)] =
            numbers.map(whole)
        else {
            return Err(BallotError::Rules("every number must be whole and not negative".into()));
        };
        let layout = layout.parse()?;
        Self::new(Settings { ads, layout, trustees, max_batch, view_sigma, flag_sigma })
    }
}

impl Entry {
    /// `names` are the reason, the click and the conversion.
    pub fn parse(
        slot: f64,
        views: f64,
        first_view: bool,
        names: [&str; 3],
    ) -> Result<Self, BallotError> {
        let (Some(slot), Some(Ok(views))) = (whole(slot), whole(views).map(u8::try_from)) else {
            return Err(BallotError::Entries("slot and views must be small whole numbers"));
        };
        let (reason, click, conversion) = (names[0].parse()?, names[1].parse()?, names[2].parse()?);
        Ok(Self { slot, activity: Activity { views, first_view, reason, click, conversion } })
    }
}

impl Header {
    /// Checks each field's size.
    pub fn parse(
        manifest_id: &[u8],
        day: f64,
        bucket: f64,
        binding: &[u8],
    ) -> Result<Self, BallotError> {
        let (day, bucket) = whole(day).zip(whole(bucket)).ok_or(BallotError::Header)?;
        let manifest_id = *codec::array("manifest id", manifest_id)?;
        Ok(Self { manifest_id, day, bucket, binding: *codec::array("binding", binding)? })
    }
}
