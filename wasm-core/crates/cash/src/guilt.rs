//! Naming a double spender. Two responses for one coin give u = (r1 − r1*) / (r2 − r2*).
//!
//! To frame an account one must find the discrete logarithm of its I. The bank's keys do not help.

use curve25519_dalek::Scalar;

use crate::account::Registration;
use crate::payment::{Payment, VerifiedPayment};
use crate::suite::G1;
use crate::{CashError, Id};

/// What two payments with one coin reveal.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exposure {
    /// The coin that both hold.
    pub coin: Id,
    /// The spender's secret, which is public from now on.
    pub u: [u8; 32],
    /// I = u·G1, by which the bank finds the account.
    pub identity: [u8; 32],
}

/// Extracts the owner of `coin` from two different payments that hold it. It is for a bank, which
/// has verified both already; everyone else calls [`verify`].
pub fn expose(payments: [&Payment; 2], coin: &Id) -> Result<Exposure, CashError> {
    let [Some(first), Some(second)] =
        payments.map(|one| one.coins().iter().find(|paid| paid.id() == coin))
    else {
        return Err(CashError::Guilt("the coin is not in both payments"));
    };
    let run = first.r2 - second.r2;
    if run == Scalar::ZERO {
        return Err(CashError::Guilt("both payments give the same response"));
    }
    let u = (first.r1 - second.r1) * run.invert();
    Ok(Exposure { coin: *coin, u: u.to_bytes(), identity: (u * *G1).compress().to_bytes() })
}

/// Checks that the registered account paid `coin` twice, and that `u` is what this revealed.
pub fn verify(
    registration: &Registration,
    payments: [&VerifiedPayment; 2],
    coin: &Id,
    u: &[u8],
) -> Result<(), CashError> {
    let exposure = expose(payments.map(VerifiedPayment::payment), coin)?;
    if exposure.u != u {
        return Err(CashError::Guilt("the payments reveal another u"));
    }
    if exposure.identity != registration.identity {
        return Err(CashError::Guilt("the coin is not this account's"));
    }
    Ok(())
}
