//! Mode 1 (RFC 9497, section 3.3.2): the output depends on the key k and the hidden input.
//!
//! An input costs the server one multiplication by k and one term of a multiscalar product.

use curve25519_dalek::Scalar;
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::proof::{Statement, check_batch};
use crate::suite::{self, Mode, Short};
use crate::{Blind, Element, Evaluation, Output, SecretKey, TokenError, blind};

const MODE: Mode = Mode::Voprf;

/// Client: hides from 1 to 65,535 inputs.
pub fn blind(
    inputs: &[impl AsRef<[u8]>],
    rng: &mut impl CryptoRng,
) -> Result<Vec<Blind>, TokenError> {
    blind::blind(MODE, inputs, rng)
}

/// Client: as [`blind`], for one that derives its secrets. `uniform` gives 64 secret, uniform
/// bytes for each position, which are reduced to that input's blinding factor.
pub fn blind_with(
    inputs: &[impl AsRef<[u8]>],
    mut uniform: impl FnMut(usize) -> Zeroizing<[u8; 64]>,
) -> Result<Vec<Blind>, TokenError> {
    blind::blind_with(MODE, inputs, |i| Scalar::from_bytes_mod_order_wide(&uniform(i)))
}

/// Server: evaluates a batch and proves it.
pub fn blind_evaluate(
    key: &SecretKey,
    blinded: &[Element],
    rng: &mut impl CryptoRng,
) -> Result<Evaluation, TokenError> {
    check_batch(blinded.len())?;
    let elements = Element::products(blinded.iter().map(|element| (&*key.0, element.point)));
    let statement = Statement { mode: MODE, b: key.public_key(), c: blinded, d: &elements };
    let proof = statement.prove(&key.0, &Zeroizing::new(Scalar::random(rng)));
    Ok(Evaluation { elements, proof })
}

/// Client: checks the proof and gives the output for each input.
pub fn finalize(
    public_key: Element,
    blinds: &[Blind],
    Evaluation { elements, proof }: &Evaluation,
) -> Result<Vec<Output>, TokenError> {
    let blinded = blind::elements(blinds);
    Statement { mode: MODE, b: public_key, c: &blinded, d: elements }.verify(*proof)?;
    Ok(blind::unblind(blinds, None, elements))
}

/// Server: the output for an input that it is shown. Compare it in constant time.
pub fn evaluate(key: &SecretKey, input: &[u8]) -> Result<Output, TokenError> {
    let point = *key.0 * MODE.group(Short::new(input)?);
    Ok(suite::output(input, None, point.compress().as_bytes()))
}

/// Server: [`evaluate`] for each input. The encodings share one inversion.
pub fn evaluate_batch(
    key: &SecretKey,
    inputs: &[impl AsRef<[u8]>],
) -> Result<Vec<Output>, TokenError> {
    let inputs: Vec<_> =
        inputs.iter().map(|input| Short::new(input.as_ref())).collect::<Result<_, _>>()?;
    let elements = Element::products(inputs.iter().map(|&input| (&*key.0, MODE.group(input))));
    Ok((inputs.iter().zip(elements))
        .map(|(input, element)| suite::output(input.bytes(), None, element.as_bytes()))
        .collect())
}
