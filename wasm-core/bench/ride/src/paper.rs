//! The paper's layout on plain `fhe`, with our parameters: a ciphertext for each coordinate, a slot
//! for each driver, and the crate's own encryption and serialisation.

use blindtab_ride::map::City;
use blindtab_ride::matching::{SLOTS, parameters};
use fhe::bfv::{Ciphertext, Encoding, Plaintext, PublicKey, SecretKey};
use fhe_traits::{
    DeserializeParametrized, FheDecoder, FheDecrypter, FheEncoder, FheEncrypter, Serialize,
};
use rand_chacha_fhe::ChaCha20Rng;
use rand_chacha_fhe::rand_core::SeedableRng;

use crate::{Cost, RIDER, Result, TURN, charge};

/// S2 and S3, on the same replies, for up to [`SLOTS`] drivers.
pub fn run(city: &City, cells: &[u32]) -> Result<[Cost; 2]> {
    let (rng, mut shared) = (&mut ChaCha20Rng::seed_from_u64(1), Cost::default());
    let (secret, key, rider) = charge(&mut shared.ask_ms, || {
        let secret = SecretKey::random(parameters(), rng);
        let key = PublicKey::new(&secret, rng);
        let rider = encrypt(&key, &city.rider_vector(RIDER), |at| vec![at; SLOTS], rng)?;
        Ok((secret, key.to_bytes(), rider))
    })?;
    shared.driver_down = key.len();
    shared.rider_up = key.len() + rider.concat().len();

    let mut servers = [false, true].map(Server::new);
    let drivers: Vec<_> = cells.iter().copied().enumerate().collect();
    for turn in drivers.chunks(TURN) {
        let replies: Vec<_> = charge(&mut shared.drivers_ms, || {
            let reply = |&(slot, cell): &(usize, u32)| {
                let key = PublicKey::from_bytes(&key, parameters())?;
                Ok((slot, encrypt(&key, &city.driver_vector(cell), |at| only(slot, at), rng)?))
            };
            turn.iter().map(reply).collect()
        })?;
        shared.driver_up = replies[0].1.concat().len();
        servers.iter_mut().try_for_each(|server| server.add(&replies))?;
    }

    let [s2, s3] = servers.map(|mut server| -> Result<Cost> {
        let answer = server.finish(&rider)?;
        let mut cost = Cost { server_ms: server.ms, rider_down: answer.len(), ..shared };
        let squares = charge(&mut cost.pick_ms, || {
            let plain = secret.try_decrypt(&Ciphertext::from_bytes(&answer, parameters())?)?;
            Ok(Vec::<u64>::try_decode(&plain, Encoding::simd_at_level(1))?)
        })?;
        for &(slot, cell) in &drivers {
            assert_eq!(squares[slot], city.squared_units(cell, RIDER));
        }
        Ok(cost)
    });
    Ok([s2?, s3?])
}

struct Server {
    masks: bool,
    sums: [Ciphertext; 2],
    ms: f64,
}

impl Server {
    fn new(masks: bool) -> Self {
        Self { masks, sums: [0, 1].map(|_| Ciphertext::zero(parameters())), ms: 0.0 }
    }

    fn add(&mut self, replies: &[(usize, Vec<Vec<u8>>)]) -> Result<()> {
        charge(&mut self.ms, || {
            for (slot, reply) in replies {
                let mask = self.masks.then(|| encode(&only(*slot, 1))).transpose()?;
                for (sum, bytes) in self.sums.iter_mut().zip(reply) {
                    let mut coordinate = Ciphertext::from_bytes(bytes, parameters())?;
                    if let Some(mask) = &mask {
                        coordinate *= mask;
                    }
                    *sum += &coordinate;
                }
            }
            Ok(())
        })
    }

    fn finish(&mut self, rider: &[Vec<u8>]) -> Result<Vec<u8>> {
        charge(&mut self.ms, || {
            let mut result = Ciphertext::zero(parameters());
            for (sum, bytes) in self.sums.iter().zip(rider) {
                let difference = sum - &Ciphertext::from_bytes(bytes, parameters())?;
                result += &(&difference * &difference);
            }
            result.switch_down()?;
            Ok(result.to_bytes())
        })
    }
}

fn encrypt(
    key: &PublicKey,
    vector: &[i64],
    slots: impl Fn(u64) -> Vec<u64>,
    rng: &mut ChaCha20Rng,
) -> Result<Vec<Vec<u8>>> {
    let coordinate = |&at: &i64| Ok(key.try_encrypt(&encode(&slots(at as u64))?, rng)?.to_bytes());
    vector.iter().map(coordinate).collect()
}

fn only(slot: usize, value: u64) -> Vec<u64> {
    let mut slots = vec![0; SLOTS];
    slots[slot] = value;
    slots
}

fn encode(slots: &[u64]) -> Result<Plaintext> {
    Ok(Plaintext::try_encode(slots, Encoding::simd(), parameters())?)
}
