//! What every binding needs, under the same names on Node and in WASM.
//!
//! An item marked [`export`] may take `&[u8]`, `&[u32]`, `&[f64]`, `String`, `bool`, `u32`, `f64`,
//! a reference to an exported class, and an `Option` or `Vec` of [`Uint8Array`]. It may return
//! those scalars, typed arrays, exported classes and objects, an `Option` or `Vec` of them, and a
//! [`Result`]. A 64-bit integer crosses as an `f64`; see [`whole`].

// `export` names this crate, and is used inside it.
extern crate self as blindtab_bridge;

#[cfg_attr(not(target_arch = "wasm32"), path = "node.rs")]
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
mod target;

pub mod signature;

pub use blindtab_export::export;
use blindtab_group::Coded;
use getrandom::SysRng;
use rand_core::UnwrapErr;
pub use target::*;

/// Carries a crate's error across, for `map_err`.
pub fn coded(error: impl Coded) -> Failure {
    refusal(error.code(), error.to_string())
}

/// Copies bytes out to JavaScript.
pub fn bytes(bytes: impl AsRef<[u8]>) -> Uint8Array {
    bytes.as_ref().into()
}

/// A JavaScript number that must be a whole one, from 0 to 2^53 − 1.
pub fn whole(what: &str, number: f64) -> Result<u64> {
    if number.fract() == 0.0 && (0.0..9_007_199_254_740_992.0).contains(&number) {
        return Ok(number as u64);
    }
    Err(refusal("bad_request", format!("{what} must be a whole number, not {number}")))
}

/// The operating system's generator; in a browser, `crypto.getRandomValues`.
pub fn rng() -> UnwrapErr<SysRng> {
    UnwrapErr(SysRng)
}
