//! The commitment bases g_l, h_l and H. They are hashed to the group, so nobody knows their logs.

use std::sync::{LazyLock, OnceLock};

use blindtab_group::transcript::Transcript;
use curve25519_dalek::RistrettoPoint;

/// L for the most ads and the largest table.
pub const MAX_BITS: usize = 32 * 25 + 31 * 17;

/// H.
pub static BLINDING: LazyLock<RistrettoPoint> = LazyLock::new(|| derive("H", 0));

/// g_l. Every seal needs them all, so they are kept.
pub fn g(bit: usize) -> &'static RistrettoPoint {
    static KEPT: LazyLock<Vec<OnceLock<RistrettoPoint>>> =
        LazyLock::new(|| vec![OnceLock::new(); MAX_BITS]);
    KEPT[bit].get_or_init(|| derive("g", bit))
}

/// h_l.
pub fn h(bit: usize) -> RistrettoPoint {
    derive("h", bit)
}

fn derive(name: &'static str, index: usize) -> RistrettoPoint {
    let mut uniform = [0; 64];
    Transcript::new("blindtab/generators/v1")
        .append_u64(name, index as u64)
        .challenge_bytes("point", &mut uniform);
    RistrettoPoint::from_uniform_bytes(&uniform)
}
