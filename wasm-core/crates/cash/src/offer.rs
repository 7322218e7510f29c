//! What a payee asks for. An offer travels to the bank inside its payment, so it holds no time, and
//! only a salted hash of what was sold. A bill is an offer with that hash opened, for the payer.

use blindtab_group::codec::Reader;
use blindtab_group::signature;
use rand_core::CryptoRng;

use crate::account::Account;
use crate::{CashError, Id, VERSION, suite};

const PURPOSE: &str = "cash offer";
const BODY_BYTES: usize = 1 + 32 + 32 + 4 + 3 + 32 + 32;

/// The most that one offer asks for, in cents.
pub const MAX_AMOUNT: u32 = 1_000_000;

/// An offer that its payee signed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offer {
    bytes: [u8; Self::BYTES],
    bank: Id,
    payee: Id,
    amount: u32,
    currency: [u8; 3],
    context_hash: Id,
}

impl Offer {
    /// Version, bank, payee, amount, currency, nonce, context hash and signature.
    pub const BYTES: usize = BODY_BYTES + 64;

    /// Reads an offer and checks its signature.
    pub(crate) fn read(outer: &mut Reader) -> Result<Self, CashError> {
        let bytes = *outer.array()?;
        let mut reader = Reader::new("the offer", &bytes);
        reader.version(VERSION)?;
        let (bank, payee) = (*reader.array()?, *reader.array::<32>()?);
        let (amount, currency) = (reader.u32()?, *reader.array()?);
        let (_nonce, context_hash) = (reader.bytes(32)?, *reader.array()?);
        if !signature::verify(&payee, PURPOSE, &bytes[..BODY_BYTES], reader.bytes(64)?) {
            return Err(CashError::OfferSignature);
        }
        if !(1..=MAX_AMOUNT).contains(&amount) {
            return Err(CashError::Amount(amount));
        }
        Ok(Self { bytes, bank, payee, amount, currency, context_hash })
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A hash of all but the signature, so that an offer signed twice is still paid once.
    pub fn id(&self) -> Id {
        suite::id("offer", &[&self.bytes[..BODY_BYTES]])
    }

    /// The bank whose coins it takes.
    pub fn bank(&self) -> &Id {
        &self.bank
    }

    /// The account that a deposit credits.
    pub fn payee(&self) -> &Id {
        &self.payee
    }

    /// In cents.
    pub fn amount(&self) -> u32 {
        self.amount
    }

    /// An ISO 4217 code.
    pub fn currency(&self) -> [u8; 3] {
        self.currency
    }
}

/// An offer, and the context that it commits to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bill {
    offer: Offer,
    salt: [u8; 32],
    context: Vec<u8>,
}

impl Bill {
    /// Signs an offer with a fresh nonce and salt.
    pub fn new(
        payee: &Account,
        bank: &Id,
        (amount, currency): (u32, [u8; 3]),
        context: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<Self, CashError> {
        let login = payee.login_key();
        let (nonce, salt) = (*suite::random_bytes(rng), *suite::random_bytes(rng));
        let (name, hash) = (login.public_key(), context_hash(&salt, context));
        let body =
            [&[VERSION][..], bank, &name, &amount.to_le_bytes(), &currency, &nonce, &hash].concat();
        Self::from_bytes(&[&body[..], &login.sign(PURPOSE, &body), &salt, context].concat())
    }

    /// Reads a bill, and checks its signature and its context.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CashError> {
        Reader::new("the bill", bytes).version(VERSION)?;
        let mut reader = Reader::new("the bill", bytes);
        let (offer, salt) = (Offer::read(&mut reader)?, *reader.array()?);
        let context = reader.bytes(bytes.len() - Offer::BYTES - 32)?;
        if offer.context_hash != context_hash(&salt, context) {
            return Err(CashError::Context);
        }
        Ok(Self { offer, salt, context: context.to_vec() })
    }

    /// The bytes for the payer.
    pub fn to_bytes(&self) -> Vec<u8> {
        [self.offer.as_bytes(), &self.salt, &self.context].concat()
    }

    /// The part that the bank will see.
    pub fn offer(&self) -> &Offer {
        &self.offer
    }

    /// What the payment is for.
    pub fn context(&self) -> &[u8] {
        &self.context
    }
}

fn context_hash(salt: &[u8; 32], context: &[u8]) -> Id {
    suite::id("context", &[salt, context])
}
