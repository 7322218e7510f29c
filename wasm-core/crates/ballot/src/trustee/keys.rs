//! Key shares. There is no dealer: each trustee draws its own, and the keys are their sums.

use blindtab_group::codec::{self, DecodeError};
use blindtab_group::transcript::Transcript;
use blindtab_group::vector::PointVec;
use curve25519_dalek::constants::{RISTRETTO_BASEPOINT_POINT as G, RISTRETTO_BASEPOINT_TABLE};
use curve25519_dalek::{RistrettoPoint, Scalar};
use zeroize::Zeroizing;

use super::TrusteeError;
use super::share::{self, Kind, Share};
use crate::Rules;

/// Whose key share it is. Its proof holds for no other trustee or epoch.
#[derive(Debug, Clone, Copy)]
pub struct Holder {
    /// The hash of the epoch's plan.
    pub context: [u8; 32],
    /// The trustee's public signing key.
    pub signer: [u8; 32],
}

impl Holder {
    fn transcript(&self) -> Transcript {
        let mut transcript = Transcript::new("blindtab/key-share/v1");
        transcript.append("context", &self.context).append("signer", &self.signer);
        transcript
    }
}

/// One trustee's secret for one epoch: 32 uniform bytes. It is zeroed on drop.
pub struct EpochSeed(Zeroizing<[u8; 32]>);

impl EpochSeed {
    /// Reads a seed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Ok(Self(Zeroizing::new(*codec::array("epoch seed", bytes)?)))
    }

    /// The points k_i·G, with a proof that the holder knows every k_i. Without it the last trustee
    /// could publish keys of its own less the others' shares, and decrypt alone.
    pub fn key_share(&self, rules: &Rules, holder: &Holder) -> Vec<u8> {
        let secrets = self.secrets(rules);
        let points = share::multiples(&secrets, RISTRETTO_BASEPOINT_TABLE);
        share::prove(Kind::Key, holder.transcript(), &secrets, &points, &[G])
    }

    /// k_i for each ciphertext. A ballot's ciphertexts share r, so two under one key would reveal
    /// their difference.
    pub(super) fn secrets(&self, rules: &Rules) -> Zeroizing<Vec<Scalar>> {
        let mut stream = Transcript::new("blindtab/epoch-seed/v1");
        stream.append("seed", &*self.0);
        Zeroizing::new((0..rules.ciphertexts()).map(|_| stream.challenge_scalar("k")).collect())
    }
}

/// Checks a key share's points and its proof of possession.
pub fn check_key_share(rules: &Rules, holder: &Holder, share: &[u8]) -> Result<(), TrusteeError> {
    let share = Share::read(Kind::Key, rules, share)?;
    check_distinct(share.points)?;
    let mut transcript = holder.transcript();
    let weights = share::weights(&mut transcript, share.points);
    let folded = share.decompress()?.vartime_weighted_sum(&weights);
    let (e, z) = (share.challenge, share.response);
    let commitment = RistrettoPoint::vartime_double_scalar_mul_basepoint(&-e, &folded, &z);
    if share::challenge(transcript, &[commitment]) != e {
        return Err(Kind::Key.error("its proof of possession does not verify"));
    }
    Ok(())
}

/// The epoch's N keys, from one share for each trustee. The shares must have been checked.
pub fn combine_key_shares(rules: &Rules, shares: &[&[u8]]) -> Result<Vec<u8>, TrusteeError> {
    let mut sum = PointVec::identity(rules.ciphertexts());
    for share in Share::read_all(Kind::Key, rules, shares)? {
        sum.add(&share.decompress()?);
    }
    let keys = sum.compress();
    check_distinct(&keys)?;
    Ok(keys.into_flattened())
}

fn check_distinct(points: &[[u8; 32]]) -> Result<(), TrusteeError> {
    let mut sorted: Vec<_> = points.iter().chain([&[0; 32]]).collect();
    sorted.sort_unstable();
    if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Kind::Key.error("a key is repeated, or is the identity"));
    }
    Ok(())
}
