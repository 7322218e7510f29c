//! The private channel between a rider and the driver she picked, relayed by the operator.
//!
//! 1. The rider sends a hash of a fresh X25519 key.
//! 2. The driver sends her own fresh key.
//! 3. The rider reveals hers.
//!
//! Both then derive the keys and six digits, which they compare at the car. An intermediary must
//! fix its key on each side before it sees the other, so the digits agree once in a million tries.

use aes_gcm::aead::{Aead, Payload};
use aes_gcm::{Aes256Gcm, KeyInit};
use blindtab_group::codec::{self, Reader};
use blindtab_group::hash::Hash;
use curve25519_dalek::MontgomeryPoint;
use curve25519_dalek::traits::IsIdentity;
use hkdf::Hkdf;
use rand_core::CryptoRng;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::error::within;
use crate::{RideError, VERSION, random};

/// The longest message.
pub const MAX_MESSAGE_BYTES: usize = 65_536;
/// Messages are padded to a multiple of this, so that a length does not hint at an address.
const BLOCK_BYTES: usize = 256;
const SALT_BYTES: usize = 8;
const TAG_BYTES: usize = 16;
const UNREADABLE: RideError = RideError::Channel("the message was changed, or is out of turn");

type Secret = Zeroizing<[u8; 32]>;

/// The second byte of saved state.
#[derive(Clone, Copy)]
enum Stage {
    Offered = 0,
    Accepted = 1,
    Open = 2,
}

/// The rider's side, after step 1.
pub struct Offered(Secret);

impl Offered {
    /// Draws a key, and gives the commitment to send.
    pub fn new(rng: &mut impl CryptoRng) -> (Self, [u8; 32]) {
        let secret = random::seed(rng);
        let commitment = commit(&public_key(&secret));
        (Self(secret), commitment)
    }

    /// Gives the channel, and the key to send. Save the one in place of this state before sending
    /// the other: whoever could answer a revealed key again could choose the six digits.
    pub fn reveal(self, driver: &[u8], context: &[u8]) -> Result<(Channel, [u8; 32]), RideError> {
        let (own, driver) = (public_key(&self.0), codec::array("the driver's key", driver)?);
        let transcript = transcript(context, &own, driver);
        Ok((Channel::derive(&self.0, driver, transcript, ["rider", "driver"])?, own))
    }

    /// The state to save.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        save(Stage::Offered, &[&self.0])
    }

    /// Resumes from saved state.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RideError> {
        load(Stage::Offered, bytes).map(|[secret]| Self(secret))
    }
}

/// The driver's side, after step 2.
pub struct Accepted {
    secret: Secret,
    commitment: [u8; 32],
}

impl Accepted {
    /// Draws a key for this commitment, and gives the key to send.
    pub fn new(commitment: &[u8], rng: &mut impl CryptoRng) -> Result<(Self, [u8; 32]), RideError> {
        let commitment = *codec::array("the commitment", commitment)?;
        let secret = random::seed(rng);
        let key = public_key(&secret);
        Ok((Self { secret, commitment }, key))
    }

    /// Gives the channel, if this is the key that the rider committed to.
    pub fn confirm(self, rider: &[u8], context: &[u8]) -> Result<Channel, RideError> {
        let rider = codec::array("the rider's key", rider)?;
        if commit(rider) != self.commitment {
            return Err(RideError::Channel("the rider's key is not the one she committed to"));
        }
        let transcript = transcript(context, rider, &public_key(&self.secret));
        Channel::derive(&self.secret, rider, transcript, ["driver", "rider"])
    }

    /// The state to save.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        save(Stage::Accepted, &[&self.secret, &self.commitment])
    }

    /// Resumes from saved state.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RideError> {
        load(Stage::Accepted, bytes).map(|[secret, hash]| Self { secret, commitment: *hash })
    }
}

/// One side's keys. The caller numbers the messages in each direction.
pub struct Channel {
    sending: Secret,
    receiving: Secret,
    transcript: [u8; 32],
}

impl Channel {
    fn derive(
        secret: &Secret,
        other: &[u8; 32],
        transcript: [u8; 32],
        senders: [&str; 2],
    ) -> Result<Self, RideError> {
        let shared = Zeroizing::new(MontgomeryPoint(*other).mul_clamped(**secret));
        if shared.is_identity() {
            return Err(RideError::Channel("the other side's key has small order"));
        }
        let hkdf = Hkdf::<Sha256>::new(Some(&transcript), shared.as_bytes());
        let [sending, receiving] = senders.map(|sender| {
            let mut key = Secret::default();
            hkdf.expand_multi_info(&[b"blindtab/ride/v1/from-", sender.as_bytes()], &mut *key)
                .expect("HKDF can give 32 bytes");
            key
        });
        Ok(Self { sending, receiving, transcript })
    }

    /// The hash of the context and both keys. Each side signs it with her certificate's key.
    pub fn transcript(&self) -> &[u8; 32] {
        &self.transcript
    }

    /// The six digits to compare at the car.
    pub fn proximity_code(&self) -> String {
        let digest = Hash::new("blindtab/ride/v1/code").field(self.transcript).digest();
        format!("{:06}", u64::from_le_bytes(digest.as_chunks().0[0]) % 1_000_000)
    }

    /// Encrypts message number `counter`. The nonce is the counter and eight random bytes, so a page
    /// that resumes from older state and uses a number again does not repeat a nonce.
    pub fn seal(
        &self,
        counter: u32,
        message: &[u8],
        rng: &mut impl CryptoRng,
    ) -> Result<Vec<u8>, RideError> {
        within("the message's length", message.len(), 0, MAX_MESSAGE_BYTES)?;
        let mut padded = Zeroizing::new(vec![0; (message.len() + 1).next_multiple_of(BLOCK_BYTES)]);
        padded[..message.len()].copy_from_slice(message);
        padded[message.len()] = 0x80;
        let salt = rng.next_u64().to_le_bytes();
        let sealed = Aes256Gcm::new((&*self.sending).into())
            .encrypt(&nonce(counter, &salt).into(), Payload { msg: &padded, aad: &[VERSION] })
            .expect("the message is within GCM's limit");
        Ok([&[VERSION][..], &salt, &sealed].concat())
    }

    /// Decrypts the other side's message number `counter`.
    pub fn open(&self, counter: u32, sealed: &[u8]) -> Result<Zeroizing<Vec<u8>>, RideError> {
        let mut reader = Reader::new("the message", sealed);
        reader.version(VERSION)?;
        let salt = reader.array()?;
        let msg = &sealed[1 + SALT_BYTES..];
        if msg.len() > MAX_MESSAGE_BYTES + BLOCK_BYTES + TAG_BYTES {
            return Err(RideError::Channel("the message is too long"));
        }
        let mut message = Aes256Gcm::new((&*self.receiving).into())
            .decrypt(&nonce(counter, salt).into(), Payload { msg, aad: &[VERSION] })
            .map(Zeroizing::new)
            .map_err(|_| UNREADABLE)?;
        let end = message.iter().rposition(|&byte| byte != 0).filter(|&at| message[at] == 0x80);
        message.truncate(end.ok_or(UNREADABLE)?);
        Ok(message)
    }

    /// The state to save. It never changes.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        save(Stage::Open, &[&self.sending, &self.receiving, &self.transcript])
    }

    /// Resumes from saved state.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RideError> {
        let [sending, receiving, transcript] = load(Stage::Open, bytes)?;
        Ok(Self { sending, receiving, transcript: *transcript })
    }
}

fn public_key(secret: &Secret) -> [u8; 32] {
    MontgomeryPoint::mul_base_clamped(**secret).to_bytes()
}

fn commit(key: &[u8; 32]) -> [u8; 32] {
    Hash::new("blindtab/ride/v1/commitment").field(key).digest()
}

fn transcript(context: &[u8], rider: &[u8; 32], driver: &[u8; 32]) -> [u8; 32] {
    Hash::new("blindtab/ride/v1/transcript").field(context).field(rider).field(driver).digest()
}

fn nonce(counter: u32, salt: &[u8; SALT_BYTES]) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[..4].copy_from_slice(&counter.to_le_bytes());
    nonce[4..].copy_from_slice(salt);
    nonce
}

fn save(stage: Stage, fields: &[&[u8; 32]]) -> Zeroizing<Vec<u8>> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 + 32 * fields.len()));
    bytes.extend([VERSION, stage as u8]);
    bytes.extend(fields.iter().copied().flatten());
    bytes
}

fn load<const N: usize>(stage: Stage, bytes: &[u8]) -> Result<[Secret; N], RideError> {
    let mut reader = Reader::new("the channel's state", bytes);
    reader.version(VERSION)?;
    if *reader.array()? != [stage as u8] {
        return Err(RideError::Channel("this state is from another step of the channel"));
    }
    let fields = reader.arrays::<32>(N)?;
    reader.finish()?;
    Ok(std::array::from_fn(|at| Zeroizing::new(fields[at])))
}
