//! A token's proof is the first half of its RFC 9497 output.

use blindtab_group::codec::Reader;
use blindtab_token::{Blind, Element, Evaluation, SecretKey, voprf};
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::{Hidden, MISMATCH};
use crate::{Id, TollError};

const PROOF: usize = 32;

pub fn public_key(bytes: &[u8]) -> Result<Element, TollError> {
    Element::from_bytes("public key", bytes)
        .map_err(|_| TollError::Key("the public key is not a ristretto255 element"))
}

pub fn secret_key(public_key: &[u8], secret: &[u8]) -> Result<SecretKey, TollError> {
    (SecretKey::from_bytes(secret).ok())
        .filter(|key| key.public_key().as_bytes() == public_key)
        .ok_or(MISMATCH)
}

pub fn blind(tokens: &[Hidden]) -> Result<Vec<u8>, TollError> {
    Ok(blinds(tokens)?.iter().flat_map(|blind| *blind.element().as_bytes()).collect())
}

pub fn sign(
    key: &SecretKey,
    blinded: &[u8],
    rng: &mut impl CryptoRng,
) -> Result<Vec<u8>, TollError> {
    let blinded: Vec<_> = (blinded.chunks(32))
        .map(|bytes| Element::from_bytes("blinded token", bytes))
        .collect::<Result<_, _>>()?;
    let mut reply = Vec::with_capacity(Evaluation::length(blinded.len()));
    voprf::blind_evaluate(key, &blinded, rng)?.write(&mut reply);
    Ok(reply)
}

pub fn finalize(key: &[u8], tokens: &[Hidden], reply: &[u8]) -> Result<Vec<Vec<u8>>, TollError> {
    let evaluation = Evaluation::read(&mut Reader::new("token reply", reply), tokens.len())?;
    let outputs = Zeroizing::new(voprf::finalize(public_key(key)?, &blinds(tokens)?, &evaluation)?);
    Ok(outputs.iter().map(|output| output[..PROOF].to_vec()).collect())
}

pub fn verify(key: &SecretKey, tokens: &[(&Id, &[u8])]) -> Result<Vec<bool>, TollError> {
    let ids: Vec<_> = tokens.iter().map(|&(id, _)| id).collect();
    let outputs = Zeroizing::new(voprf::evaluate_batch(key, &ids)?);
    Ok((outputs.iter().zip(tokens))
        .map(|(output, (_, proof))| output[..PROOF].ct_eq(proof).into())
        .collect())
}

fn blinds(tokens: &[Hidden]) -> Result<Vec<Blind>, TollError> {
    let ids: Vec<_> = tokens.iter().map(|token| &token.id).collect();
    Ok(voprf::blind_with(&ids, |position| tokens[position].blinding.block("factor", 0))?)
}
