//! Web Push's encryption (RFC 8291), as one `aes128gcm` record (RFC 8188).

use ring::{
    aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey},
    agreement::{self, ECDH_P256, EphemeralPrivateKey, UnparsedPublicKey},
    error::Unspecified,
    hkdf::{HKDF_SHA256, KeyType, Prk, Salt},
    rand::{self, SystemRandom},
};

const RECORD_SIZE: u32 = 4096;
/// What is left of the 4,096 bytes that every push service takes.
const LONGEST_PLAINTEXT: usize = 3993;
/// Messages are padded to a multiple of this, so that their length says little about a command.
const PADDED_TO: usize = 1024;
const LAST_RECORD: u8 = 2;

struct Length(usize);

impl KeyType for Length {
    fn len(&self) -> usize {
        self.0
    }
}

pub fn encrypt(plaintext: &[u8], device_key: &[u8], auth_secret: &[u8]) -> Result<Vec<u8>, Unspecified> {
    if plaintext.len() > LONGEST_PLAINTEXT {
        return Err(Unspecified);
    }
    let random = SystemRandom::new();
    let private_key = EphemeralPrivateKey::generate(&ECDH_P256, &random)?;
    let public_key = private_key.compute_public_key()?;
    let shared = agreement::agree_ephemeral(private_key, &UnparsedPublicKey::new(&ECDH_P256, device_key), |secret| {
        Salt::new(HKDF_SHA256, auth_secret).extract(secret)
    })?;
    let material: [u8; 32] = expand(&shared, &[b"WebPush: info\0", device_key, public_key.as_ref()])?;
    let salt: [u8; 16] = rand::generate(&random)?.expose();
    let keys = Salt::new(HKDF_SHA256, &salt).extract(&material);
    let key: [u8; 16] = expand(&keys, &[b"Content-Encoding: aes128gcm\0"])?;
    let nonce = Nonce::assume_unique_for_key(expand(&keys, &[b"Content-Encoding: nonce\0"])?);

    let mut record = [plaintext, &[LAST_RECORD]].concat();
    record.resize(record.len().next_multiple_of(PADDED_TO).min(LONGEST_PLAINTEXT + 1), 0);
    LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key)?).seal_in_place_append_tag(
        nonce,
        Aad::empty(),
        &mut record,
    )?;
    let key_length = [public_key.as_ref().len() as u8];
    Ok([&salt[..], &RECORD_SIZE.to_be_bytes(), &key_length, public_key.as_ref(), &record].concat())
}

fn expand<const BYTES: usize>(keys: &Prk, info: &[&[u8]]) -> Result<[u8; BYTES], Unspecified> {
    let mut output = [0; BYTES];
    keys.expand(info, Length(BYTES))?.fill(&mut output)?;
    Ok(output)
}
