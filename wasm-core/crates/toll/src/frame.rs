//! What a car broadcasts: a token, and its one-time key's word for the time and the place.

use blindtab_group::codec::{DecodeError, Reader};
use blindtab_group::signature;

use crate::{Cell, Holder, Id, Key, Scheme, TollError, VERSION, token};

/// The length of a frame, besides its proof.
pub const OVERHEAD: usize = 175;

/// The length of [`Frame::pack`], in every suite.
pub const PACKED: usize = 106;

const PURPOSE: &str = "toll-frame";

/// A frame that has been decoded. Nothing in it has been checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    kid: [u8; 32],
    pk: [u8; 32],
    b: [u8; 32],
    proof: Vec<u8>,
    slot: u32,
    time: u32,
    cell: Cell,
    signature: [u8; 64],
    id: Id,
}

/// The id of the key that a frame names.
pub fn key_id(frame: &[u8]) -> Result<&[u8; 32], TollError> {
    let mut reader = Reader::new("frame", frame);
    reader.version(VERSION)?;
    Ok(reader.array()?)
}

impl Frame {
    /// Wallet: spends a token. Record it as used first: in a second slot it convicts its owner.
    pub fn new(
        key: &Key,
        holder: &Holder,
        index: u32,
        proof: &[u8],
        time: u32,
        cell: Cell,
    ) -> Result<Self, TollError> {
        let (scheme, suite) = (key.terms().scheme, key.terms().suite);
        suite.check_proof_length(proof)?;
        let slot = scheme.slot(time);
        if scheme == Scheme::Timed && index != slot {
            return Err(TollError::Frame("the token is for another slot"));
        }
        let token = holder.token(key, index);
        let signature = token.signer.sign(PURPOSE, &statement(&token.id, proof, slot, time, cell));
        let (kid, pk, proof) = (*key.id(), token.signer.public_key(), proof.to_vec());
        Ok(Self { kid, pk, b: token.b, proof, slot, time, cell, signature, id: token.id })
    }

    /// Decodes a frame under the key that it names.
    pub fn from_bytes(key: &Key, bytes: &[u8]) -> Result<Self, TollError> {
        if key_id(bytes)? != key.id() {
            return Err(TollError::Key("the frame names another key"));
        }
        let proof_length = key.terms().suite.proof_length();
        let mut reader = Reader::exact("frame", bytes, OVERHEAD + proof_length)?;
        reader.version(VERSION)?;
        let (kid, pk, b) = (*reader.array()?, *reader.array()?, *reader.array()?);
        let proof = reader.bytes(proof_length)?.to_vec();
        let (slot, time, cell) = (reader.u32()?, reader.u32()?, Cell::from_bytes(reader.array()?));
        let id = token::id(key, &token::a(key, slot, &pk), &b);
        Ok(Self { kid, pk, b, proof, slot, time, cell, signature: *reader.array()?, id })
    }

    /// The bytes to broadcast.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (slot, time) = (self.slot.to_le_bytes(), self.time.to_le_bytes());
        let token = [&[VERSION][..], &self.kid, &self.pk, &self.b, &self.proof];
        [&token.concat()[..], &slot, &time, &self.cell.to_bytes(), &self.signature].concat()
    }

    /// What to store of an accepted frame. Whoever shows the token again supplies the rest.
    pub fn pack(&self) -> Vec<u8> {
        [&self.pk[..], &self.time.to_le_bytes(), &self.cell.to_bytes(), &self.signature].concat()
    }

    /// The stored frame in full, if it spent the same token as this one.
    pub fn unpack_earlier(&self, key: &Key, packed: &[u8]) -> Result<Option<Self>, TollError> {
        Ok(Self::unpack(key, packed, &self.id, self.b, &self.proof)?)
    }

    pub(crate) fn unpack(
        key: &Key,
        packed: &[u8],
        wanted: &Id,
        b: [u8; 32],
        proof: &[u8],
    ) -> Result<Option<Self>, DecodeError> {
        let mut reader = Reader::exact("stored frame", packed, PACKED)?;
        let (pk, time, cell) = (*reader.array()?, reader.u32()?, Cell::from_bytes(reader.array()?));
        let (kid, slot, signature) = (*key.id(), key.terms().scheme.slot(time), *reader.array()?);
        let id = token::id(key, &token::a(key, slot, &pk), &b);
        let frame = Self { kid, pk, b, proof: proof.to_vec(), slot, time, cell, signature, id };
        Ok((id == *wanted && frame.is_signed()).then_some(frame))
    }

    /// Whether the token's own key signed this proof, slot, time and cell.
    pub fn is_signed(&self) -> bool {
        let statement = statement(&self.id, &self.proof, self.slot, self.time, self.cell);
        signature::verify(&self.pk, PURPOSE, &statement, &self.signature)
    }

    /// The token's id.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// The issuer's proof for that id.
    pub fn proof(&self) -> &[u8] {
        &self.proof
    }

    /// The slot that the token is spent on.
    pub fn slot(&self) -> u32 {
        self.slot
    }

    /// The car's Unix time.
    pub fn time(&self) -> u32 {
        self.time
    }

    /// The car's place.
    pub fn cell(&self) -> Cell {
        self.cell
    }
}

/// The id covers the key, pk and b. The proof is signed too, or a copy with a spoiled proof would
/// pass for the car's own frame at a gantry that cannot check proofs.
fn statement(id: &Id, proof: &[u8], slot: u32, time: u32, cell: Cell) -> Vec<u8> {
    [&id[..], proof, &slot.to_le_bytes(), &time.to_le_bytes(), &cell.to_bytes()].concat()
}
