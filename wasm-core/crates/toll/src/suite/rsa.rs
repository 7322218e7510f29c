//! RSA blind signatures (RFC 9474) with SHA-384 and e = 65537: every step but the private one.
//!
//! The wallet sends m·r^e for a PSS encoding m, and divides the answer by r. Working on whole
//! batches lets all their factors share one modular inversion, which costs more than the rest.

use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use crypto_bigint::{BoxedUint, Odd};
use sha2::{Digest, Sha384};
use zeroize::Zeroizing;

use super::Hidden;
use crate::{Id, TollError};

/// The random bytes before the id, which keep it hidden even under a malformed modulus.
pub(super) const PREFIX: usize = 32;
const HASH: usize = 48;

/// A modulus that fills its bytes.
pub struct PublicKey(BoxedMontyParams);

/// A prepared message, and the random choices that hide it.
pub struct Input {
    message: Zeroizing<Vec<u8>>,
    encoded: Zeroizing<BoxedMontyForm>,
    factor: Zeroizing<BoxedMontyForm>,
}

impl PublicKey {
    /// Takes a big-endian modulus of 2,048, 3,072 or 4,096 bits.
    pub fn from_modulus(bytes: &[u8]) -> Result<Self, TollError> {
        let refusal = TollError::Key("the RSA modulus must be odd and have all its bits");
        if ![256, 384, 512].contains(&bytes.len()) || bytes[0] < 0x80 {
            return Err(refusal);
        }
        let modulus = BoxedUint::from_be_slice_truncated(bytes, 8 * bytes.len() as u32);
        Ok(Self(BoxedMontyParams::new_vartime(Odd::new(modulus).into_option().ok_or(refusal)?)))
    }

    /// Encodes a message with a salt of at most 48 bytes. The factor must be below the modulus.
    pub fn input(&self, message: &[u8], salt: &[u8], factor: &[u8]) -> Result<Input, TollError> {
        crate::within("the length of the salt", salt.len(), 0, HASH)?;
        Ok(Input {
            factor: Zeroizing::new(self.residue("blinding factor", factor)?),
            encoded: Zeroizing::new(self.residue("message", &self.encode(message, salt))?),
            message: message.to_vec().into(),
        })
    }

    /// Blind: the messages to send, end to end.
    pub fn blind(&self, inputs: &[Input]) -> Result<Vec<u8>, TollError> {
        let blinded: Vec<_> =
            inputs.iter().map(|own| own.encoded.mul(&raise(&own.factor))).collect();
        // A message that shares a factor with the modulus would show through its blinding.
        let product = blinded.iter().fold(BoxedMontyForm::one(&self.0), |all, own| all.mul(own));
        invert(&product)?;
        Ok(blinded.iter().flat_map(|own| own.retrieve().to_be_bytes()).collect())
    }

    /// Finalize: each input's signature, from the blind signatures end to end.
    pub fn finalize(&self, inputs: &[Input], reply: &[u8]) -> Result<Vec<Vec<u8>>, TollError> {
        if reply.len() != inputs.len() * self.length() {
            return Err(TollError::Proof);
        }
        // Montgomery's trick: 1/r_i = (r_0 … r_i-1) / (r_0 … r_i).
        let mut products = Zeroizing::new(vec![BoxedMontyForm::one(&self.0)]);
        for (i, input) in inputs.iter().enumerate() {
            let next = products[i].mul(&input.factor);
            products.push(next);
        }
        let mut inverse = Zeroizing::new(invert(&products[inputs.len()])?);
        let mut signatures = vec![Vec::new(); inputs.len()];
        for (i, blind) in reply.chunks(self.length()).enumerate().rev() {
            let unblinder = Zeroizing::new(inverse.mul(&products[i]));
            let signature = self.residue("signed token", blind)?.mul(&unblinder);
            if *raise(&signature) != *inputs[i].encoded {
                return Err(TollError::Proof);
            }
            signatures[i] = signature.retrieve().to_be_bytes().into();
            inverse = Zeroizing::new(inverse.mul(&inputs[i].factor));
        }
        Ok(signatures)
    }

    /// RSASSA-PSS-VERIFY. It recovers the salt and encodes afresh, so no padding is parsed.
    pub fn verify(&self, message: &[u8], salt_length: usize, signature: &[u8]) -> bool {
        let Some(encoded) = self.raised(signature).filter(|_| salt_length <= HASH) else {
            return false;
        };
        let (masked, tail) = encoded.split_at(self.length() - HASH - 1);
        let mut block = masked.to_vec();
        mask(&mut block, &tail[..HASH]);
        **self.encode(message, &block[block.len() - salt_length..]) == *encoded
    }

    /// Whether `signature` raised to e is `input`.
    pub(crate) fn is_root(&self, signature: &[u8], input: &[u8]) -> bool {
        self.raised(signature).is_some_and(|power| *power == *input)
    }

    pub(crate) fn length(&self) -> usize {
        self.0.bits_precision() as usize / 8
    }

    /// Decodes a number below the modulus.
    pub(crate) fn integer(&self, what: &'static str, bytes: &[u8]) -> Result<BoxedUint, TollError> {
        (BoxedUint::from_be_slice(bytes, self.0.bits_precision()).ok())
            .filter(|number| bytes.len() == self.length() && number < self.0.modulus().as_ref())
            .ok_or(TollError::Element { what })
    }

    fn residue(&self, what: &'static str, bytes: &[u8]) -> Result<BoxedMontyForm, TollError> {
        Ok(BoxedMontyForm::new(self.integer(what, bytes)?, &self.0))
    }

    fn raised(&self, signature: &[u8]) -> Option<Box<[u8]>> {
        Some(raise(&self.residue("signature", signature).ok()?).retrieve().to_be_bytes())
    }

    /// EMSA-PSS-ENCODE (RFC 8017, section 9.1.1), for one bit fewer than the modulus has.
    fn encode(&self, message: &[u8], salt: &[u8]) -> Zeroizing<Vec<u8>> {
        let hash = Sha384::new_with_prefix([0; 8]).chain_update(Sha384::digest(message));
        let hash = hash.chain_update(salt).finalize();
        let padding = vec![0; self.length() - salt.len() - HASH - 2];
        let mut encoded = Zeroizing::new([&padding[..], &[1], salt, &hash, &[0xbc]].concat());
        mask(&mut encoded[..self.length() - HASH - 1], &hash);
        encoded[0] &= 0x7f;
        encoded
    }
}

/// Adds the output of MGF1.
fn mask(block: &mut [u8], seed: &[u8]) {
    for (chunk, counter) in block.chunks_mut(HASH).zip(0u32..) {
        let pad = Sha384::new_with_prefix(seed).chain_update(counter.to_be_bytes()).finalize();
        chunk.iter_mut().zip(pad).for_each(|(byte, pad)| *byte ^= pad);
    }
}

/// x^65537.
fn raise(x: &BoxedMontyForm) -> Zeroizing<BoxedMontyForm> {
    let power = (0..15).fold(Zeroizing::new(x.square()), |power, _| Zeroizing::new(power.square()));
    Zeroizing::new(power.mul(x))
}

fn invert(x: &BoxedMontyForm) -> Result<BoxedMontyForm, TollError> {
    x.invert().into_option().ok_or(TollError::Key("the RSA modulus has a small factor"))
}

pub(super) fn blind(modulus: &[u8], tokens: &[Hidden]) -> Result<Vec<u8>, TollError> {
    let key = PublicKey::from_modulus(modulus)?;
    key.blind(&inputs(&key, tokens))
}

/// A proof is the prefix and the signature.
pub(super) fn finalize(
    modulus: &[u8],
    tokens: &[Hidden],
    reply: &[u8],
) -> Result<Vec<Vec<u8>>, TollError> {
    let key = PublicKey::from_modulus(modulus)?;
    let inputs = inputs(&key, tokens);
    Ok((inputs.iter().zip(key.finalize(&inputs, reply)?))
        .map(|(input, signature)| [&input.message[..PREFIX], &signature].concat())
        .collect())
}

pub(super) fn verify(key: &PublicKey, id: &Id, proof: &[u8]) -> bool {
    (proof.split_at_checked(PREFIX))
        .is_some_and(|(prefix, signature)| key.verify(&[prefix, id].concat(), HASH, signature))
}

fn inputs(key: &PublicKey, tokens: &[Hidden]) -> Vec<Input> {
    let blocks = key.length() as u32 / 64;
    let input = |Hidden { id, blinding }: &Hidden| {
        let message = Zeroizing::new([&blinding.block("prefix", 0)[..PREFIX], id].concat());
        let salt = blinding.block("pss-salt", 0);
        let mut factor = Zeroizing::new(vec![0; key.length()]);
        // The time taken shows how many candidates were too large, and nothing of the one kept.
        (0..u32::MAX / blocks).find_map(|attempt| {
            for (chunk, counter) in factor.chunks_mut(64).zip(attempt * blocks..) {
                chunk.copy_from_slice(&*blinding.block("factor", counter));
            }
            key.input(&message, &salt[..HASH], &factor).ok()
        })
    };
    let input = |token| input(token).expect("over half of all candidates are below the modulus");
    tokens.iter().map(input).collect()
}
