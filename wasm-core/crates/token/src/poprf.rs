//! Mode 2 (RFC 9497, section 3.3.3): the output also depends on a public input, `info`.
//!
//! The server divides by t = k + H(info). The client can compute t·G from the public key, so one
//! published key serves every `info`.

use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use sha2::Digest;
use zeroize::Zeroizing;

use crate::proof::{Statement, check_batch};
use crate::suite::{self, Framed, Mode, Short, message};
use crate::{Blind, Element, Evaluation, Output, SecretKey, TokenError, blind};

const MODE: Mode = Mode::Poprf;
const CANCELLED: TokenError = TokenError::Zero { what: "the key for this public input" };

/// Client: hides from 1 to 65,535 inputs. Each may then be evaluated under any `info`.
pub fn blind(
    inputs: &[impl AsRef<[u8]>],
    rng: &mut impl CryptoRng,
) -> Result<Vec<Blind>, TokenError> {
    blind::blind(MODE, inputs, rng)
}

/// Server: evaluates a batch under one `info` and proves it.
pub fn blind_evaluate(
    key: &SecretKey,
    info: &[u8],
    blinded: &[Element],
    rng: &mut impl CryptoRng,
) -> Result<Evaluation, TokenError> {
    blind_evaluate_with(key, info, blinded, &Zeroizing::new(Scalar::random(rng)))
}

/// Two different proofs with one `nonce` reveal the key.
pub(crate) fn blind_evaluate_with(
    key: &SecretKey,
    info: &[u8],
    blinded: &[Element],
    nonce: &Scalar,
) -> Result<Evaluation, TokenError> {
    check_batch(blinded.len())?;
    let t = tweaked_secret(key, Short::new(info)?)?;
    let inverse = Zeroizing::new(t.invert());
    let elements = Element::products(blinded.iter().map(|element| (&*inverse, element.point)));
    let b = Element::from_point(RistrettoPoint::mul_base(&t));
    let proof = Statement { mode: MODE, b, c: &elements, d: blinded }.prove(&t, nonce);
    Ok(Evaluation { elements, proof })
}

/// Client: checks the proof and gives the output for each input.
pub fn finalize(
    public_key: Element,
    info: &[u8],
    blinds: &[Blind],
    Evaluation { elements, proof }: &Evaluation,
) -> Result<Vec<Output>, TokenError> {
    let info = Short::new(info)?;
    let b = Element::from_point(public_key.point + RistrettoPoint::mul_base(&tweak(info)));
    if b.bytes == [0; 32] {
        return Err(CANCELLED);
    }
    Statement { mode: MODE, b, c: elements, d: &blind::elements(blinds) }.verify(*proof)?;
    Ok(blind::unblind(blinds, Some(info), elements))
}

/// Server: the output for an input that it is shown. Compare it in constant time.
pub fn evaluate(key: &SecretKey, info: &[u8], input: &[u8]) -> Result<Output, TokenError> {
    let info = Short::new(info)?;
    let inverse = Zeroizing::new(tweaked_secret(key, info)?.invert());
    let point = *inverse * MODE.group(Short::new(input)?);
    Ok(suite::output(input, Some(info), point.compress().as_bytes()))
}

fn tweak(info: Short) -> Scalar {
    MODE.scalar(message().chain_update(b"Info").framed(info.bytes()))
}

fn tweaked_secret(key: &SecretKey, info: Short) -> Result<Zeroizing<Scalar>, TokenError> {
    let t = Zeroizing::new(*key.0 + tweak(info));
    if *t == Scalar::ZERO { Err(CANCELLED) } else { Ok(t) }
}
