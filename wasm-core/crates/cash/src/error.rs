//! Why something is refused. A message names the cause and holds no secret.

use blindtab_group::Coded;
use blindtab_group::codec::DecodeError;

use crate::offer::MAX_AMOUNT;
use crate::payment::MAX_COINS;

/// `coin` counts from 1, in the order of the payment.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum CashError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("the coin key is unusable: {0}")]
    Key(&'static str),
    #[error("the registration is refused: {0}")]
    Registration(&'static str),
    #[error("the bank's answer does not make a valid coin")]
    Answer,
    #[error("an offer is for 1 to {MAX_AMOUNT} cents, not {0}")]
    Amount(u32),
    #[error("the offer was altered: its payee did not sign it")]
    OfferSignature,
    #[error("the bill was altered: its text is not the one that the payee signed")]
    Context,
    #[error("a payment holds 1 to {MAX_COINS} coins, not {0}")]
    CoinCount(usize),
    #[error("the payment repeats a coin, or its coins were altered or reordered")]
    CoinOrder,
    #[error("coin {coin} is under a key that the bank has not published")]
    UnknownKey { coin: usize },
    #[error("coin {coin} is not in the offer's currency")]
    Currency { coin: usize },
    #[error("coin {coin} is forged or altered: the bank did not sign it")]
    CoinSignature { coin: usize },
    #[error("coin {coin} was not paid to this offer: the payment was altered")]
    Response { coin: usize },
    #[error("the coins are worth {total} cents, and the offer asks for {amount}")]
    Underpaid { total: u32, amount: u32 },
    #[error("this account did not withdraw the coin with this seed")]
    NotOwner,
    #[error("the proof of guilt fails: {0}")]
    Guilt(&'static str),
}

impl Coded for CashError {
    fn code(&self) -> &'static str {
        match self {
            Self::Decode(error) => error.code(),
            Self::Key(_) | Self::Amount(_) => "bad_request",
            Self::Registration(_) => "bad_registration",
            Self::Answer => "bad_reply",
            Self::OfferSignature | Self::Context => "bad_offer",
            Self::UnknownKey { .. } | Self::CoinSignature { .. } | Self::NotOwner => "bad_coin",
            Self::CoinCount(_)
            | Self::CoinOrder
            | Self::Currency { .. }
            | Self::Response { .. } => "bad_payment",
            Self::Underpaid { .. } => "underpaid",
            Self::Guilt(_) => "bad_proof",
        }
    }
}
