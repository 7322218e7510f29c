//! The two signature schemes: ML-DSA-65 for long-lived keys, and FN-DSA-512, whose signatures are
//! a fifth of the size, for frames.

use fn_dsa::{
    DOMAIN_NONE, FN_DSA_LOGN_512, HASH_ID_RAW, KeyPairGenerator, KeyPairGenerator512, SigningKey,
    SigningKey512, VerifyingKey, VerifyingKey512,
};
use ml_dsa::{ExpandedSigningKey, MlDsa65};
use zeroize::Zeroizing;

use crate::coins::Coins;
use crate::{AttestError, Digest, Result};

pub const LONG_KEY_BYTES: usize = 1952;
pub const LONG_SIGNATURE_BYTES: usize = 3309;
pub const FRAME_KEY_BYTES: usize = fn_dsa::vrfy_key_size(FN_DSA_LOGN_512);
pub const FRAME_SIGNATURE_BYTES: usize = fn_dsa::signature_size(FN_DSA_LOGN_512);

/// An encoded ML-DSA-65 public key.
pub type LongKey = [u8; LONG_KEY_BYTES];

/// What a long-lived key signs. It becomes ML-DSA's context string.
#[derive(Clone, Copy)]
pub enum Purpose {
    Join,
    List,
}

impl Purpose {
    fn context(self) -> &'static [u8] {
        match self {
            Self::Join => b"blindtab/attest/1/join",
            Self::List => b"blindtab/attest/1/list",
        }
    }
}

/// An ML-DSA-65 signing key, kept as its seed.
pub struct LongSigner(pub Zeroizing<Digest>);

impl LongSigner {
    fn expand(&self) -> ExpandedSigningKey<MlDsa65> {
        ExpandedSigningKey::from_seed((&*self.0).into())
    }

    pub fn public(&self) -> LongKey {
        self.expand().verifying_key().encode().into()
    }

    pub fn sign(
        &self,
        purpose: Purpose,
        message: &[u8],
        coins: &mut Coins,
    ) -> [u8; LONG_SIGNATURE_BYTES] {
        let signature = self.expand().sign_randomized(message, purpose.context(), &mut coins.0);
        signature.expect("the context is short and the generator cannot fail").encode().into()
    }
}

pub fn is_signed(
    key: &LongKey,
    purpose: Purpose,
    message: &[u8],
    signature: &[u8; LONG_SIGNATURE_BYTES],
) -> bool {
    ml_dsa::Signature::<MlDsa65>::decode(signature.into()).is_some_and(|signature| {
        ml_dsa::VerifyingKey::decode(key.into()).verify_with_context(
            message,
            purpose.context(),
            &signature,
        )
    })
}

/// An FN-DSA-512 signing key. It is expanded on first use: many attestations never sign a frame.
pub struct FrameSigner {
    encoded: Zeroizing<Vec<u8>>,
    expanded: Option<Box<SigningKey512>>,
}

impl FrameSigner {
    pub fn generate(coins: &mut Coins) -> (Self, [u8; FRAME_KEY_BYTES]) {
        let mut encoded = Zeroizing::new(vec![0; fn_dsa::sign_key_size(FN_DSA_LOGN_512)]);
        let mut public = [0; FRAME_KEY_BYTES];
        KeyPairGenerator512::default().keygen(FN_DSA_LOGN_512, coins, &mut encoded, &mut public);
        (Self { encoded, expanded: None }, public)
    }

    pub fn sign(&mut self, message: &[u8], coins: &mut Coins) -> [u8; FRAME_SIGNATURE_BYTES] {
        let key = self.expanded.get_or_insert_with(|| {
            Box::new(SigningKey512::decode(&self.encoded).expect("the key was generated here"))
        });
        let mut signature = [0; FRAME_SIGNATURE_BYTES];
        key.sign(coins, &DOMAIN_NONE, &HASH_ID_RAW, message, &mut signature)
            .expect("a generated key can sign");
        signature
    }
}

/// An FN-DSA-512 public key.
pub struct FrameKey(VerifyingKey512);

impl FrameKey {
    pub fn decode(bytes: &[u8; FRAME_KEY_BYTES]) -> Result<Self> {
        VerifyingKey512::decode(bytes)
            .map(Self)
            .ok_or(AttestError::Encoding("the attestation's key"))
    }

    pub fn has_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        self.0.verify(signature, &DOMAIN_NONE, &HASH_ID_RAW, message)
    }
}
