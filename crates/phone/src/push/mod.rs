//! Push notifications, by Web Push and by ntfy.

mod courier;
mod encryption;
mod failure;
mod message;
mod ntfy;
mod schedule;
mod vapid;
mod web;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

pub use courier::Couriers;
use failure::Failure;
pub use message::Message;
use sayso_http::{Http, Method, Url};
use sayso_model::{Error, NtfyTopic, Result, Settings, lock};
use sayso_secrets::Secrets;
use sayso_store::{Durability, Store};
use tokio::sync::Notify;
pub use web::Subscription;

use crate::stored::devices;

const TIME_TO_SEND: Duration = Duration::from_secs(20);

/// Someone to push to.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub route: Route,
    inbox_id: String,
    /// Where the app is.
    site: Url,
}

#[derive(Clone, PartialEq)]
pub enum Route {
    Web { device_id: String, name: String, subscription: Subscription },
    Ntfy { topic: NtfyTopic, details: bool },
}

impl Target {
    pub async fn all(store: &Store, settings: &Settings, site: &Url) -> Result<Vec<Self>> {
        let subscribed = devices::all(store.reader()).await?.into_iter().filter_map(|device| {
            Some(Route::Web { subscription: device.subscription?, device_id: device.id, name: device.name })
        });
        let ntfy = settings.ntfy_url.clone().map(|topic| Route::Ntfy { topic, details: settings.ntfy_details });
        let inbox_id = devices::inbox_id(store.reader()).await?;
        Ok(subscribed.chain(ntfy).map(|route| Self { route, inbox_id: inbox_id.clone(), site: site.clone() }).collect())
    }

    pub fn device_id(&self) -> Option<&str> {
        match &self.route {
            Route::Web { device_id, .. } => Some(device_id),
            Route::Ntfy { .. } => None,
        }
    }

    pub fn name(&self) -> &str {
        match &self.route {
            Route::Web { name, .. } => name,
            Route::Ntfy { .. } => "ntfy",
        }
    }
}

/// One call to a push service.
struct Parcel {
    method: Method,
    url: Url,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
}

/// Sends messages, and remembers what last went wrong for each target.
pub struct Post {
    pub vapid: vapid::Vapid,
    pub ntfy_token: ntfy::Token,
    /// The person has done something after which a failed push may work.
    pub mended: Notify,
    http: Http,
    problems: Mutex<HashMap<Option<String>, String>>,
}

impl Post {
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self {
            vapid: vapid::Vapid::kept_in(secrets.clone()),
            ntfy_token: ntfy::Token::kept_in(secrets),
            mended: Notify::new(),
            http: Http::default(),
            problems: Mutex::default(),
        }
    }

    /// No device means ntfy.
    pub fn problem(&self, device_id: Option<&str>) -> Option<String> {
        lock(&self.problems).get(&device_id.map(str::to_owned)).cloned()
    }

    fn note_problem(&self, device_id: Option<&str>, error: &Error) {
        let known = lock(&self.problems).insert(device_id.map(str::to_owned), error.message.clone());
        if known.as_ref() != Some(&error.message) {
            tracing::warn!(%error, "could not push");
        }
    }

    pub fn forget_problem(&self, device_id: Option<&str>) {
        lock(&self.problems).remove(&device_id.map(str::to_owned));
    }

    pub async fn send(&self, store: &Store, target: &Target, message: &Message) -> Result<(), Failure> {
        let sent = self.attempt(target, message).await;
        match &sent {
            Ok(()) => self.forget_problem(target.device_id()),
            Err(failure) => self.note_problem(target.device_id(), &failure.error),
        }
        if let (Err(failure), Route::Web { device_id, subscription, .. }) = (&sent, &target.route)
            && failure.is_gone()
        {
            let mut transaction = store.begin(Durability::Process).await.map_err(Error::from)?;
            let endpoint = &subscription.endpoint;
            devices::forget_subscription(&mut transaction, device_id, endpoint).await.map_err(Error::from)?;
            transaction.commit().await.map_err(Error::from)?;
        }
        sent
    }

    async fn attempt(&self, target: &Target, message: &Message) -> Result<(), Failure> {
        let parcel = match &target.route {
            Route::Web { subscription, .. } => web::pack(&self.vapid, subscription, target, message).await?,
            Route::Ntfy { topic, .. } => Some(ntfy::pack(&self.ntfy_token, topic, target, message).await?),
        };
        let Some(Parcel { method, url, headers, body }) = parcel else { return Ok(()) };
        let headers = sayso_http::headers(headers.iter().map(|(name, value)| (*name, value.as_str())))?;
        let service = url.origin().ascii_serialization();
        let sending = tokio::time::timeout(TIME_TO_SEND, self.http.submit(method, &url, headers, body));
        let reply = sending.await.map_err(|_| Error::unavailable(format!("{service} did not answer in time")))??;
        match &target.route {
            _ if reply.status.is_success() => Ok(()),
            Route::Web { .. } if matches!(reply.status.as_u16(), 404 | 410) => Err(Failure::gone()),
            // Before version 2.16, ntfy cannot take a notification back.
            Route::Ntfy { .. } if message.is_settled && matches!(reply.status.as_u16(), 400 | 404 | 405) => Ok(()),
            _ => Err(Failure::of(&service, &reply)),
        }
    }
}
