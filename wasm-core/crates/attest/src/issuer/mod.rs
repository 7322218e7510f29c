//! The issuer: Setup, its half of Join, and Revoke.

pub mod fft;
pub mod gaussian;
mod key;
pub mod trapdoor;

use rand_core::CryptoRng;
use zeroize::Zeroizing;

pub use self::key::IssuerKey;
use self::trapdoor::Trapdoor;
use crate::coins::Coins;
use crate::credential::Credential;
use crate::crs::U;
use crate::revocation::sign_list;
use crate::ring::{Poly, Tag};
use crate::signature::LongSigner;
use crate::{AttestError, CheckedJoin, Digest, Result, Revocation, wire};

/// An issuer's secrets, which all follow from one seed.
pub struct Issuer {
    seed: Zeroizing<Digest>,
    pub(crate) trapdoor: Trapdoor,
    list_signer: LongSigner,
    public: IssuerKey,
}

impl Issuer {
    /// Setup.
    pub fn generate(rng: &mut impl CryptoRng) -> Self {
        let mut coins = Coins::new(rng);
        loop {
            if let Some(issuer) = Self::from_seed(coins.seed()) {
                return issuer;
            }
        }
    }

    fn from_seed(seed: Zeroizing<Digest>) -> Option<Self> {
        let mut coins = Coins::from_seed(&seed);
        let list_signer = LongSigner(coins.seed());
        let trapdoor = Trapdoor::draw(&mut coins)?;
        let public = IssuerKey::new(&trapdoor.public(), list_signer.public());
        Some(Self { seed, trapdoor, list_signer, public })
    }

    /// The secret to keep.
    pub fn to_secret(&self) -> Zeroizing<Vec<u8>> {
        let mut secret = Zeroizing::new(wire::begin(33));
        secret.extend(self.seed.iter());
        secret
    }

    /// Reads [`Issuer::to_secret`].
    pub fn from_secret(secret: &[u8]) -> Result<Self> {
        let what = "the issuer's secret";
        let seed = Zeroizing::new(*wire::open(what, secret, 33)?.array()?);
        Self::from_seed(seed).ok_or(AttestError::Encoding(what))
    }

    /// The public key.
    pub fn public(&self) -> &IssuerKey {
        &self.public
    }

    /// A credential under a fresh tag. Keep it, and answer a retry with the same bytes.
    ///
    /// The tag is not an argument because it must never repeat: from two credentials `s` and `s'`
    /// under one tag, `2s - s'` would certify a new key that links to neither.
    pub fn certify(&self, join: &CheckedJoin, rng: &mut impl CryptoRng) -> Zeroizing<Vec<u8>> {
        let mut coins = Coins::new(rng);
        self.sample_vartime(coins.tag(), &join.public_key, &mut coins).to_bytes()
    }

    pub(crate) fn sample_vartime(
        &self,
        tag: Tag,
        public_key: &Poly,
        coins: &mut Coins,
    ) -> Credential {
        let target = U.clone() + public_key;
        loop {
            let s = self.trapdoor.preimage_vartime(&self.public, &tag, &target, coins);
            let credential = Credential { tag: tag.clone(), s };
            if credential.is_short() {
                return credential;
            }
        }
    }

    /// Signs the whole list. `serial` must be higher than that of any list before it.
    pub fn sign_list(
        &self,
        serial: u32,
        entries: &[Revocation],
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<u8>> {
        sign_list(self.public.id(), &self.list_signer, serial, entries, &mut Coins::new(rng))
    }
}
