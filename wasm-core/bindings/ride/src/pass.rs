//! Passes. A role is `rider` or `driver`, and a band is 0, 1 or 2.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, rng};
use blindtab_ride::pass::{self, Pending, Terms};
use blindtab_token::{Element, SecretKey};

/// The holder saves the state and sends the request.
#[export(object)]
#[allow(missing_docs)]
pub struct PassRequest {
    pub state: Uint8Array,
    pub request: Uint8Array,
}

/// To spend it, show the token and the public key, and sign with the signing key.
#[export(object)]
#[allow(missing_docs)]
pub struct Pass {
    pub signing_key: Uint8Array,
    pub public_key: Uint8Array,
    pub token: Uint8Array,
}

/// Operator: a secret key for issuing passes.
#[export]
pub fn new_pass_key() -> Uint8Array {
    bytes(SecretKey::generate(&mut rng()).as_bytes())
}

/// The key to publish.
#[export]
pub fn pass_public_key(secret_key: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(issuer(secret_key)?.public_key().as_bytes()))
}

/// Holder: asks for 1 to 256 passes.
#[export]
pub fn request_passes(count: u32) -> Result<PassRequest> {
    let (pending, request) = Pending::request(count as usize, &mut rng()).map_err(coded)?;
    Ok(PassRequest { state: bytes(pending.to_bytes()), request: bytes(request) })
}

/// Operator: how many passes a request is for.
#[export]
pub fn pass_count(request: &[u8]) -> Result<u32> {
    Ok(pass::read_request(request).map_err(coded)?.len() as u32)
}

/// Operator: the response to a request.
#[export]
pub fn issue_passes(
    secret_key: &[u8],
    role: String,
    day: u32,
    band: u32,
    request: &[u8],
) -> Result<Uint8Array> {
    let response = pass::issue(&issuer(secret_key)?, terms(&role, day, band)?, request, &mut rng());
    Ok(bytes(response.map_err(coded)?))
}

/// Holder: the passes. Throws `bad_proof` unless they are under this key and these terms.
#[export]
pub fn finish_passes(
    state: &[u8],
    public_key: &[u8],
    role: String,
    day: u32,
    band: u32,
    response: &[u8],
) -> Result<Vec<Pass>> {
    let key = Element::from_bytes("the pass key", public_key).map_err(coded)?;
    let pending = Pending::from_bytes(state).map_err(coded)?;
    let passes = pending.finish(key, terms(&role, day, band)?, response).map_err(coded)?;
    Ok((passes.into_iter())
        .map(|pass::Pass { key, token }| Pass {
            signing_key: bytes(key.as_bytes()),
            public_key: bytes(key.public_key()),
            token: bytes(token),
        })
        .collect())
}

/// Operator: whether it issued this pass. Check the signature too, and that the key is unspent.
#[export]
pub fn verify_pass(
    secret_key: &[u8],
    role: String,
    day: u32,
    band: u32,
    public_key: &[u8],
    token: &[u8],
) -> Result<bool> {
    Ok(pass::verify(&issuer(secret_key)?, terms(&role, day, band)?, public_key, token))
}

fn issuer(secret_key: &[u8]) -> Result<SecretKey> {
    SecretKey::from_bytes(secret_key).map_err(coded)
}

fn terms(role: &str, day: u32, band: u32) -> Result<Terms> {
    Ok(Terms { role: role.parse().map_err(coded)?, day, band })
}
