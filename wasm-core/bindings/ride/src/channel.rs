//! The channel between rider and driver. A context is any bytes that both sides agree on.

use blindtab_bridge::{Result, Uint8Array, bytes, coded, export, rng};
use blindtab_ride::channel::{Accepted, Channel, Offered};

/// The rider saves the secret, and sends the commitment with her pick.
#[export(object)]
#[allow(missing_docs)]
pub struct ChannelOffer {
    pub secret: Uint8Array,
    pub commitment: Uint8Array,
}

/// The driver saves the secret and sends the key.
#[export(object)]
#[allow(missing_docs)]
pub struct ChannelAcceptance {
    pub secret: Uint8Array,
    pub key: Uint8Array,
}

/// The rider saves the channel in place of her secret, and only then sends the key.
#[export(object)]
#[allow(missing_docs)]
pub struct ChannelReveal {
    pub channel: Uint8Array,
    pub key: Uint8Array,
}

/// Rider: step 1.
#[export]
pub fn offer_channel() -> ChannelOffer {
    let (offered, commitment) = Offered::new(&mut rng());
    ChannelOffer { secret: bytes(offered.to_bytes()), commitment: bytes(commitment) }
}

/// Driver: step 2.
#[export]
pub fn accept_channel(commitment: &[u8]) -> Result<ChannelAcceptance> {
    let (accepted, key) = Accepted::new(commitment, &mut rng()).map_err(coded)?;
    Ok(ChannelAcceptance { secret: bytes(accepted.to_bytes()), key: bytes(key) })
}

/// Rider: step 3. Never repeat it with another driver's key.
#[export]
pub fn reveal_channel(secret: &[u8], driver_key: &[u8], context: &[u8]) -> Result<ChannelReveal> {
    let offered = Offered::from_bytes(secret).map_err(coded)?;
    let (channel, key) = offered.reveal(driver_key, context).map_err(coded)?;
    Ok(ChannelReveal { channel: bytes(channel.to_bytes()), key: bytes(key) })
}

/// Driver: the channel. Throws `bad_channel` unless the rider committed to this key.
#[export]
pub fn confirm_channel(secret: &[u8], rider_key: &[u8], context: &[u8]) -> Result<Uint8Array> {
    let accepted = Accepted::from_bytes(secret).map_err(coded)?;
    Ok(bytes(accepted.confirm(rider_key, context).map_err(coded)?.to_bytes()))
}

/// The 32 bytes that each side signs.
#[export]
pub fn channel_transcript(channel: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(load(channel)?.transcript()))
}

/// The six digits to compare at the car.
#[export]
pub fn proximity_code(channel: &[u8]) -> Result<String> {
    Ok(load(channel)?.proximity_code())
}

/// Encrypts this side's message number `counter`, of up to 64 KiB.
#[export]
pub fn seal_message(channel: &[u8], counter: u32, plaintext: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(load(channel)?.seal(counter, plaintext, &mut rng()).map_err(coded)?))
}

/// Decrypts the other side's message number `counter`. Throws `bad_channel`.
#[export]
pub fn open_message(channel: &[u8], counter: u32, sealed: &[u8]) -> Result<Uint8Array> {
    Ok(bytes(load(channel)?.open(counter, sealed).map_err(coded)?))
}

fn load(channel: &[u8]) -> Result<Channel> {
    Channel::from_bytes(channel).map_err(coded)
}
