//! Tests of the toll crate through its public interface.
#![allow(clippy::unwrap_used)]

mod issue;
mod refund;
mod rfc;
mod roadside;
mod support;
mod vectors;
