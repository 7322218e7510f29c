//! An issuer's public key with the terms that it stands for.

use std::str::FromStr;

use crate::hash::hash;
use crate::{Suite, TollError};

/// How tokens are issued, and how long one lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    /// Spot-record: the operator knows whose each token is.
    Spot,
    /// No-record: tokens are blind, and any one pays for any slot.
    Basic,
    /// No-record: tokens are blind, and each is good for one named slot.
    Timed,
}

impl Scheme {
    /// The name in settings and in the key's id.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spot => "spot",
            Self::Basic => "basic",
            Self::Timed => "timed",
        }
    }

    /// The driving time that one token pays for.
    pub fn slot_seconds(self) -> u32 {
        if self == Self::Timed { 300 } else { 60 }
    }

    /// The slot that holds a Unix time.
    pub fn slot(self, time: u32) -> u32 {
        time / self.slot_seconds()
    }

    /// What a token for `slot` commits to.
    pub(crate) fn bound(self, slot: u32) -> u32 {
        if self == Self::Timed { slot } else { u32::MAX }
    }
}

impl FromStr for Scheme {
    type Err = TollError;

    fn from_str(name: &str) -> Result<Self, TollError> {
        ([Self::Spot, Self::Basic, Self::Timed].into_iter().find(|scheme| scheme.name() == name))
            .ok_or(TollError::Key("the scheme must be spot, basic or timed"))
    }
}

/// One entry of the key directory.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Terms {
    pub scheme: Scheme,
    pub suite: Suite,
    pub public_key: Vec<u8>,
    pub price_class: String,
    /// Of one token, in millionths of the currency.
    pub price: u64,
    /// The first second in which tokens can be spent.
    pub not_before: u32,
    /// The first second in which they no longer can.
    pub not_after: u32,
}

/// Terms and their hash, which every token under them commits to.
#[derive(Debug, Clone)]
pub struct Key {
    terms: Terms,
    id: [u8; 32],
}

impl Key {
    /// Checks and hashes the terms. The public key is decoded only by the steps that use it.
    pub fn new(terms: Terms) -> Result<Self, TollError> {
        if !(1..=64).contains(&terms.price_class.len()) {
            return Err(TollError::Key("a price class must have from 1 to 64 bytes"));
        }
        if terms.not_before >= terms.not_after {
            return Err(TollError::Key("the key expires before it starts"));
        }
        if terms.public_key.len() != terms.suite.public_key_length() {
            return Err(TollError::Key("the public key has the wrong length for its suite"));
        }
        let id = hash(
            "kid",
            &[
                terms.scheme.name().as_bytes(),
                terms.suite.name().as_bytes(),
                &terms.public_key,
                terms.price_class.as_bytes(),
                &terms.price.to_le_bytes(),
                &terms.not_before.to_le_bytes(),
                &terms.not_after.to_le_bytes(),
            ],
        );
        Ok(Self { terms, id })
    }

    /// The terms.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// The `kid`.
    pub fn id(&self) -> &[u8; 32] {
        &self.id
    }
}
