//! The commitment bases g_l, h_l and H. They are hashed to the group, so nobody knows their logs.

use std::sync::{LazyLock, OnceLock};

use blindtab_group::transcript::Transcript;
use curve25519_dalek::RistrettoPoint;

/// L for the most ads and the largest table.
const MAX_BITS: usize = 32 * 25 + 31 * 17;

/// H.
pub static BLINDING: LazyLock<RistrettoPoint> = LazyLock::new(|| derive("H", 0));

/// g_l and h_l. Each pair is made on first use, so a short slice of work pays only for its own.
pub fn pair(bit: usize) -> &'static [RistrettoPoint; 2] {
    static PAIRS: LazyLock<Vec<OnceLock<[RistrettoPoint; 2]>>> =
        LazyLock::new(|| vec![OnceLock::new(); MAX_BITS]);
    PAIRS[bit].get_or_init(|| [derive("g", bit), derive("h", bit)])
}

fn derive(name: &'static str, index: usize) -> RistrettoPoint {
    let mut uniform = [0; 64];
    Transcript::new("blindtab/generators/v1")
        .append_u64(name, index as u64)
        .challenge_bytes("point", &mut uniform);
    RistrettoPoint::from_uniform_bytes(&uniform)
}
