//! The long polls of each room.

use std::{collections::HashMap, sync::Mutex};

use sayso_model::lock;
use tokio::sync::watch;

#[derive(Default)]
pub struct Waiting(Mutex<HashMap<String, watch::Sender<()>>>);

/// Take it before reading, so that a write in between is not missed.
pub struct Seat<'a> {
    waiting: &'a Waiting,
    room_id: &'a str,
    written: watch::Receiver<()>,
}

impl Waiting {
    pub fn seat<'a>(&'a self, room_id: &'a str) -> Seat<'a> {
        let written = lock(&self.0).entry(room_id.to_owned()).or_default().subscribe();
        Seat { waiting: self, room_id, written }
    }

    pub fn wake(&self, room_id: &str) {
        if let Some(room) = lock(&self.0).get(room_id) {
            room.send_replace(());
        }
    }
}

impl Seat<'_> {
    pub async fn until_written(&mut self) {
        let _ = self.written.changed().await;
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let mut rooms = lock(&self.waiting.0);
        // Under the lock, so that the last of two that leave together sees that it is the last.
        self.written = watch::channel(()).1;
        if rooms.get(self.room_id).is_some_and(|room| room.receiver_count() == 0) {
            rooms.remove(self.room_id);
        }
    }
}
