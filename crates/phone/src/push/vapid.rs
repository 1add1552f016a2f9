//! The key by which a push service knows that a message is this inbox's (RFC 8292).

use std::{collections::HashMap, sync::Arc};

use chrono::TimeDelta;
use ring::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ALGORITHM, EcdsaKeyPair, KeyPair},
};
use sayso_http::Url;
use sayso_model::{Error, ErrorCode, Result, SecretStore, Timestamp};
use sayso_secrets::Secrets;
use serde_json::json;
use tokio::sync::{Mutex, OnceCell};

use crate::secret::{decode, encode};

const NAME: &str = "vapid";
const AUDIENCE: &str = "web-push";
const VALID_FOR: TimeDelta = TimeDelta::hours(12);
/// Apple asks for a new token at most once an hour.
const REUSED_FOR: TimeDelta = TimeDelta::hours(6);

pub struct Vapid {
    secrets: Arc<Secrets>,
    /// Kept, since the keyring may be locked while the person is away.
    key: OnceCell<EcdsaKeyPair>,
    /// By audience and subject, with the time of signing.
    tokens: Mutex<HashMap<(String, String), (String, Timestamp)>>,
}

impl Vapid {
    pub fn kept_in(secrets: Arc<Secrets>) -> Self {
        Self { secrets, key: OnceCell::new(), tokens: Mutex::default() }
    }

    /// Makes the key if there is none yet.
    pub async fn public_key(&self, store: SecretStore) -> Result<String> {
        let key = self.key.get_or_try_init(|| async {
            if let Some(key) = self.read().await? {
                return Ok::<_, Error>(key);
            }
            let made = EcdsaKeyPair::generate_pkcs8(&ALGORITHM, &SystemRandom::new()).map_err(unusable)?;
            self.secrets.keep_own_key(store, NAME, AUDIENCE, &encode(&made)).await?;
            parse(made.as_ref())
        });
        Ok(encode(key.await?.public_key()))
    }

    pub async fn load(&self) -> Result<&EcdsaKeyPair> {
        let missing = || Error::not_found("The key for push is gone. Open Sayso on the device to renew it");
        self.key.get_or_try_init(|| async { self.read().await?.ok_or_else(missing) }).await
    }

    /// The value of the `Authorization` header.
    pub async fn authorize(&self, endpoint: &Url, site: &Url) -> Result<String> {
        let key = self.load().await?;
        // Services want a way to reach the sender, and take no address that is plainly local.
        let subject = match site.scheme() == "https" && !sayso_model::is_loopback(site) {
            true => site.origin().ascii_serialization(),
            false => "mailto:nobody@example.com".to_owned(),
        };
        let (names, now) = ((endpoint.origin().ascii_serialization(), subject), sayso_model::now());
        let mut tokens = self.tokens.lock().await;
        tokens.retain(|_, (_, signed_at)| (*signed_at..*signed_at + REUSED_FOR).contains(&now));
        if !tokens.contains_key(&names) {
            let claims = json!({ "aud": names.0, "sub": names.1, "exp": (now + VALID_FOR).timestamp() });
            let signed = format!("{}.{}", encode(r#"{"typ":"JWT","alg":"ES256"}"#), encode(claims.to_string()));
            let signature = key.sign(&SystemRandom::new(), signed.as_bytes()).map_err(unusable)?;
            tokens.insert(names.clone(), (format!("{signed}.{}", encode(signature)), now));
        }
        Ok(format!("vapid t={}, k={}", tokens[&names].0, encode(key.public_key())))
    }

    async fn read(&self) -> Result<Option<EcdsaKeyPair>> {
        match self.secrets.get(NAME, AUDIENCE).await {
            Err(error) if error.code == ErrorCode::NotFound => Ok(None),
            kept => kept?.map(|kept| parse(&decode(&kept).unwrap_or_default())).transpose(),
        }
    }
}

fn parse(pkcs8: &[u8]) -> Result<EcdsaKeyPair> {
    EcdsaKeyPair::from_pkcs8(&ALGORITHM, pkcs8, &SystemRandom::new()).map_err(unusable)
}

fn unusable<Cause>(_: Cause) -> Error {
    Error::failed("The key for push cannot be used")
}
