//! Asking another inbox something, over a connection that this one has opened.

use iroh::endpoint::{Connection, RecvStream, VarInt};
use sayso_model::Result;
use serde::de::DeserializeOwned;

use crate::wire::{self, Card, Hello, LONGEST_FRAME, Question, VERSIONS};

#[derive(Clone)]
pub struct Conversation {
    connection: Connection,
    pub run: String,
}

impl Conversation {
    /// Also gives what the other side says of itself.
    pub async fn begin(connection: Connection, own: Hello) -> Result<(Self, Option<Card>)> {
        let mut conversation = Self { connection, run: String::new() };
        let hello: Hello = conversation.ask(&Question::Hello(own)).await?;
        VERSIONS.agree_with(hello.versions)?;
        conversation.run = hello.run;
        Ok((conversation, hello.card))
    }

    pub async fn open(&self, question: &Question) -> Result<RecvStream> {
        let (mut sender, receiver) = self.connection.open_bi().await.map_err(wire::lost)?;
        wire::write(&mut sender, question).await?;
        sender.finish().map_err(wire::lost)?;
        Ok(receiver)
    }

    /// The outer error is the connection's, and the inner one the other side's.
    pub async fn exchange<T: DeserializeOwned>(&self, question: &Question) -> Result<Result<T>> {
        Ok(wire::read(&mut self.open(question).await?, LONGEST_FRAME).await?.0)
    }

    pub async fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<T> {
        self.exchange(question).await?
    }

    pub fn is_relayed(&self) -> bool {
        self.connection.paths().iter().any(|path| path.is_selected() && path.is_relay())
    }

    /// What has not arrived by now never will.
    pub fn hang_up(&self) {
        self.connection.close(VarInt::from_u32(0), b"");
    }
}
