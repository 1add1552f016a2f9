//! When to tell the host that a list has changed.

use std::time::Duration;

use sayso_ipc::{Client, RECONNECT_PAUSE, Subscription};
use sayso_model::Topic;

/// Only a closed inbox is looked for by the clock.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(super) enum List {
    Tools,
    Prompts,
}

const BOTH: &[List] = &[List::Prompts, List::Tools];

pub(super) struct ListChanges {
    client: Client,
    subscription: Option<Subscription>,
    untold: Vec<List>,
}

impl ListChanges {
    pub async fn follow(client: Client) -> Self {
        Self { subscription: client.subscribe().await.ok(), client, untold: Vec::new() }
    }

    pub async fn next(&mut self) -> List {
        loop {
            if let Some(list) = self.untold.pop() {
                return list;
            }
            let topic = match &mut self.subscription {
                Some(subscription) => subscription.next().await.map(|change| change.topic),
                None => None,
            };
            let changed = match topic {
                Some(Topic::Prompts) => &[List::Prompts],
                Some(Topic::Policies | Topic::All) => BOTH,
                Some(_) => &[],
                None => {
                    self.reconnect().await;
                    BOTH
                }
            };
            self.untold.extend(changed);
        }
    }

    async fn reconnect(&mut self) {
        let mut pause = RECONNECT_PAUSE;
        self.subscription = None;
        while self.subscription.is_none() {
            tokio::time::sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
            self.subscription = self.client.subscribe().await.ok();
        }
    }
}
