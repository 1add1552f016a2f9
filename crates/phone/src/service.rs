//! Keeps the listener and the couriers as the settings and the devices call for.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use sayso_inbox::{Changes, Inbox};
use sayso_model::{Caller, Change, Error, Result, SettingsView, Topic, lock};
use sayso_store::Store;
use serde_json::json;
use tokio::sync::{mpsc, oneshot};

use crate::{
    Phone,
    push::Couriers,
    server::{Plan, Server, Site},
};

/// At login, the address to listen on may not be up yet.
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(15);

/// `None` while it is switched off.
pub type Serving = Result<Option<Site>>;

/// What connections and couriers work with.
#[derive(Clone)]
pub struct Context {
    pub phone: Arc<Phone>,
    pub inbox: Inbox,
    pub store: Store,
}

impl Context {
    pub fn publish(&self) {
        self.inbox.publish(Change::of(Topic::Devices));
    }
}

/// The actions' way to the running service.
#[derive(Default)]
pub struct Handle(OnceLock<mpsc::UnboundedSender<oneshot::Sender<Serving>>>);

impl Handle {
    /// The state once the service has caught up with the settings.
    pub async fn serving(&self) -> Serving {
        let (reply, serving) = oneshot::channel();
        // Without a service the reply is dropped, which ends the wait.
        drop(self.0.get().map(move |questions| questions.send(reply)));
        serving.await.map_err(|_| Error::unavailable("Sayso is closing"))?
    }
}

pub struct Service {
    context: Context,
    changes: Changes,
    questions: mpsc::UnboundedReceiver<oneshot::Sender<Serving>>,
    server: Option<Server>,
    serving: Serving,
    couriers: Couriers,
}

impl Service {
    /// Listens by the time that it returns, if the settings say so. A failure is kept for `phone.status`.
    pub async fn start(phone: Arc<Phone>, inbox: Inbox, store: Store) -> Self {
        let (sender, questions) = mpsc::unbounded_channel();
        let _ = phone.service.0.set(sender);
        let changes = inbox.subscribe(&Caller::app());
        let context = Context { phone, inbox, store };
        let mut service =
            Self { context, changes, questions, server: None, serving: Ok(None), couriers: Couriers::default() };
        service.catch_up().await;
        service
    }

    /// Dropping this future frees the port and ends every connection.
    pub async fn run(mut self) {
        loop {
            let asker = tokio::select! {
                () = self.changes.until_any_of(&[Topic::Settings, Topic::Devices]) => None,
                Some(asker) = self.questions.recv() => Some(asker),
                Some(never) = async { Some(self.server.as_mut()?.accept().await) } => match never {},
                () = tokio::time::sleep(TRY_AGAIN_AFTER), if self.serving.is_err() => None,
            };
            self.catch_up().await;
            if let Some(asker) = asker {
                let _ = asker.send(self.serving.clone());
            }
        }
    }

    async fn catch_up(&mut self) {
        let serving = self.follow_settings().await;
        if serving != self.serving {
            if let Err(error) = &serving {
                tracing::warn!(%error, "the phone app is not served");
            }
            self.serving = serving;
            self.context.publish();
        }
    }

    async fn follow_settings(&mut self) -> Serving {
        let view: SettingsView = self.context.inbox.call(&Caller::app(), "settings.get", json!({})).await?;
        let plan = Plan::of(&view.values);
        if self.server.as_ref().map(Server::plan) != plan.as_ref().ok().and_then(Option::as_ref) {
            self.server = None;
            lock(&self.context.phone.pairing).withdraw();
        }
        // A notification's buttons lead to the app, so there are none without it.
        let couriers = std::mem::take(&mut self.couriers);
        let Some(plan) = plan? else { return Ok(None) };
        let server = match &mut self.server {
            Some(server) => server,
            none => none.insert(Server::listen(plan, self.context.clone()).await?),
        };
        let site = server.site().clone();
        self.couriers = couriers;
        if let Err(error) = self.couriers.follow(&self.context, &view.values, &site.url).await {
            tracing::warn!(%error, "cannot read whom to push to");
        }
        Ok(Some(site))
    }
}
