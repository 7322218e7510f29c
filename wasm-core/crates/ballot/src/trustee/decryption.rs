//! Decryption shares: D_i = k_i·K*, with one Chaum-Pedersen proof for all N.

use blindtab_group::sha256;
use blindtab_group::transcript::Transcript;
use curve25519_dalek::RistrettoPoint;
use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT as G;
use curve25519_dalek::ristretto::RistrettoBasepointTable;
use curve25519_dalek::traits::VartimeMultiscalarMul;

use super::share::{self, Kind, Share};
use super::{Batch, CheckedBatch, EpochSeed, TrusteeError};
use crate::{ManifestId, Rules};

impl EpochSeed {
    /// This trustee's part in opening a batch. The same batch always gets the same bytes.
    ///
    /// **Mark the batch's keys spent before the share leaves.** The shares for two batches that
    /// differ by one ballot give that ballot away.
    pub fn decryption_share(
        &self,
        rules: &Rules,
        key_share: &[u8],
        batch: &CheckedBatch,
    ) -> Result<Vec<u8>, TrusteeError> {
        check_ballots(rules, batch.ballots)?;
        let keys = Share::read(Kind::Key, rules, key_share)?;
        let secrets = self.secrets(rules);
        if keys.point(0)? != RistrettoPoint::mul_base(&secrets[0]) {
            return Err(Kind::Key.error("it was made from another seed"));
        }
        // With a table for K*, each D_i costs what a multiple of G does.
        let points = share::multiples(&secrets, &RistrettoBasepointTable::create(&batch.key));
        let transcript = transcript(&batch.manifest_id, &keys, &batch.key);
        Ok(share::prove(Kind::Decryption, transcript, &secrets, &points, &[G, batch.key]))
    }
}

/// Checks that `share` is the answer to `batch` of the trustee with this key share. It does not
/// check the batch's tags.
pub fn check_decryption_share(
    rules: &Rules,
    key_share: &[u8],
    batch: &Batch,
    share: &[u8],
) -> Result<(), TrusteeError> {
    let keys = Share::read(Kind::Key, rules, key_share)?;
    let share = Share::read(Kind::Decryption, rules, share)?;
    let key = batch.key()?;
    let mut transcript = transcript(&batch.manifest_id, &keys, &key);
    let weights = share::weights(&mut transcript, share.points);

    // T = z·B − e·Σ u_i·(k_i·B), for B = G and for B = K*.
    let commitment = |base, multiples: &Share| {
        let folded = multiples.decompress()?.vartime_weighted_sum(&weights);
        let scalars = [share.response, -share.challenge];
        Ok::<_, TrusteeError>(RistrettoPoint::vartime_multiscalar_mul(scalars, [base, folded]))
    };
    let (on_g, on_key) = rayon::join(|| commitment(G, &keys), || commitment(key, &share));
    if share::challenge(transcript, &[on_g?, on_key?]) != share.challenge {
        return Err(Kind::Decryption.error("its proof does not verify"));
    }
    Ok(())
}

/// Beyond B_max a counter could overflow into the next.
pub(super) fn check_ballots(rules: &Rules, found: usize) -> Result<(), TrusteeError> {
    let most = rules.settings().max_batch as usize;
    if found > most {
        return Err(TrusteeError::BatchSize { what: "ballots", found, least: 0, most });
    }
    Ok(())
}

fn transcript(manifest_id: &ManifestId, keys: &Share, key: &RistrettoPoint) -> Transcript {
    let mut transcript = Transcript::new("blindtab/decryption-share/v1");
    transcript
        .append("manifest", manifest_id)
        .append("keys", &sha256(keys.points.as_flattened()))
        .append_point("K", key);
    transcript
}
