//! A hook that the core holds until it has something to print.

use sayso_model::{Error, HookOutput, Request, Result, State};
use tokio::sync::oneshot;

use super::waiting::Listener;
use crate::sessions::steering::Message;

/// A hook that is waiting. Dropping it decides nothing, as when the core stops and the hook will come back.
pub struct Wait(Awaited);

enum Awaited {
    Decision { listener: Listener, settled: Option<Box<Request>> },
    Message { arrival: oneshot::Receiver<Message>, delivered: Option<oneshot::Sender<Result<()>>> },
}

impl Wait {
    pub(crate) fn for_decision(listener: Listener, settled: Option<Request>) -> Self {
        Self(Awaited::Decision { listener, settled: settled.map(Box::new) })
    }

    pub(crate) fn for_message(arrival: oneshot::Receiver<Message>) -> Self {
        Self(Awaited::Message { arrival, delivered: None })
    }

    /// Whether [`Self::output`] is there already.
    pub fn is_settled(&self) -> bool {
        matches!(self.0, Awaited::Decision { settled: Some(_), .. })
    }

    /// What the hook should print. `None` releases it without a word.
    pub async fn output(&mut self) -> Result<Option<HookOutput>> {
        match &mut self.0 {
            Awaited::Decision { listener, settled } => {
                let request = match settled {
                    Some(request) => request,
                    None => settled.insert(Box::new(listener.until_settled().await?)),
                };
                listener.reply(request).await
            }
            Awaited::Message { arrival, delivered } => Ok(arrival.await.ok().map(|message| {
                *delivered = Some(message.delivered);
                message.output
            })),
        }
    }

    /// The hook has printed the output.
    pub async fn delivered(self) -> Result<()> {
        match self.0 {
            Awaited::Decision { listener, settled: Some(request) } => {
                listener.inbox.until_stored(|| listener.inbox.record_delivery(&request.row)).await
            }
            Awaited::Message { delivered: Some(delivered), .. } => {
                let _ = delivered.send(Ok(()));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The agent would not take the output.
    pub async fn undelivered(self, cause: Error) -> Result<()> {
        match self.0 {
            Awaited::Decision { listener, settled: Some(request) } => {
                listener.inbox.record_undelivered(&request.row, cause).await
            }
            Awaited::Message { delivered: Some(delivered), .. } => {
                let _ = delivered.send(Err(cause));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The hook has gone before it printed anything.
    pub async fn hung_up(self) -> Result<()> {
        match self.0 {
            Awaited::Decision { listener, .. } => listener.abandon().await,
            Awaited::Message { .. } => Ok(()),
        }
    }
}

impl Listener {
    async fn reply(&self, request: &Request) -> Result<Option<HookOutput>> {
        let (Some(agent), Some(response)) = (&request.row.agent, &request.response) else { return Ok(None) };
        // It was given up on while the hook was away, and the person has been told so.
        if request.row.state == State::Failed {
            return Ok(None);
        }
        let agent = self.inbox.agent(agent)?;
        if let Some(mode) = agent.promised_mode(response) {
            self.inbox.expect_mode(&request.row, mode).await;
        }
        match self.unmasked(response) {
            Ok(response) => Ok(agent.reply(request, &response)),
            Err(error) => self.inbox.record_undelivered(&request.row, error).await.map(|()| None),
        }
    }
}
