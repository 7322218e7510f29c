//! The operator's side: keys, issue and refund.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, rng};
use blindtab_toll::Suite;
use blindtab_toll::frame::Frame;
use blindtab_toll::issue::{self, Request};
use blindtab_toll::refund::{self, Item};

use crate::{TollKey, owned, verifier};

/// A new key.
#[export(object)]
pub struct IssuerKey {
    /// To be sealed and stored.
    pub secret: Uint8Array,
    /// For the directory.
    pub public_key: Uint8Array,
}

/// An answered request.
#[export(object)]
pub struct SignedRequest {
    /// For the wallet.
    pub reply: Uint8Array,
    /// The tokens' ids in `spot`; otherwise none.
    pub ids: Vec<Uint8Array>,
}

/// A request that awaits an RSA private key.
#[export(object)]
pub struct RsaRequest {
    /// The numbers to raise to the private exponent.
    pub inputs: Vec<Uint8Array>,
    /// The tokens' ids in `spot`; otherwise none.
    pub ids: Vec<Uint8Array>,
}

/// What one refund item turned out to be.
#[export(object)]
pub struct RefundCheck {
    /// The id that it has under this account.
    pub id: Uint8Array,
    /// Whether the key issued that id.
    pub valid: bool,
}

/// Draws a `voprf` or `bls` key.
#[export]
pub fn new_curve_key(suite: String) -> Result<IssuerKey> {
    let suite: Suite = suite.parse().map_err(coded)?;
    let (secret, public_key) = suite.generate(&mut rng()).map_err(coded)?;
    Ok(IssuerKey { secret: bytes(&*secret), public_key: bytes(public_key) })
}

/// How many tokens a request asks for.
#[export]
pub fn request_count(key: &TollKey, request: &[u8]) -> Result<u32> {
    Ok(issue::count(&key.key, request).map_err(coded)? as u32)
}

/// Answers a request under a `voprf` or `bls` key.
#[export]
pub fn sign_request(
    key: &TollKey,
    secret: &[u8],
    account: String,
    request: &[u8],
) -> Result<SignedRequest> {
    let request = Request::from_bytes(&key.key, &account, request).map_err(coded)?;
    let reply = bytes(request.sign(secret, &mut rng()).map_err(coded)?);
    Ok(SignedRequest { reply, ids: request.ids().iter().map(bytes).collect() })
}

/// Opens a request under an RSA key.
#[export]
pub fn rsa_request(key: &TollKey, account: String, request: &[u8]) -> Result<RsaRequest> {
    let request = Request::from_bytes(&key.key, &account, request).map_err(coded)?;
    let inputs = request.rsa_inputs().map_err(coded)?.iter().map(bytes).collect();
    Ok(RsaRequest { inputs, ids: request.ids().iter().map(bytes).collect() })
}

/// The reply, if every signature verifies. Throws `bad_key`.
#[export]
pub fn rsa_reply(
    key: &TollKey,
    inputs: Vec<Uint8Array>,
    signatures: Vec<Uint8Array>,
) -> Result<Uint8Array> {
    issue::rsa_reply(&key.key, &owned(&inputs), &owned(&signatures)).map(bytes).map_err(coded)
}

/// Which items are tokens of this account. Only `voprf` needs `secret`.
#[export]
pub fn check_refund(
    key: &TollKey,
    secret: Option<Uint8Array>,
    account: String,
    items: Vec<Uint8Array>,
) -> Result<Vec<RefundCheck>> {
    let items = owned(&items);
    let items = (items.iter())
        .map(|item| Item::from_bytes(&key.key, &account, item).map_err(coded))
        .collect::<Result<Vec<_>>>()?;
    let valid = refund::check(&verifier(key, secret)?, &items).map_err(coded)?;
    let check = |(item, valid): (&Item, _)| RefundCheck { id: bytes(item.id()), valid };
    Ok(items.iter().zip(valid).map(check).collect())
}

/// Whether the frame proves that the token in this account's item was spent.
#[export]
pub fn check_refund_evidence(
    key: &TollKey,
    account: String,
    item: &[u8],
    frame: &[u8],
) -> Result<bool> {
    let item = Item::from_bytes(&key.key, &account, item).map_err(coded)?;
    Ok(item.was_spent_in(&Frame::from_bytes(&key.key, frame).map_err(coded)?))
}

/// The stored frame in full, if it spent the token in this account's item.
#[export]
pub fn unpack_refunded(
    key: &TollKey,
    packed: &[u8],
    account: String,
    item: &[u8],
) -> Result<Option<Uint8Array>> {
    let item = Item::from_bytes(&key.key, &account, item).map_err(coded)?;
    Ok(item.unpack_frame(&key.key, packed).map_err(coded)?.map(|frame| bytes(frame.to_bytes())))
}
