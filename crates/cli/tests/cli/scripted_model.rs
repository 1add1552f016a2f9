//! A model server on loopback. The test takes each call and decides when and how to answer it.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
};

use serde_json::{Value, json};

use crate::harness::*;

pub const APIS: [&str; 2] = ["openai", "anthropic"];

pub struct Model {
    listener: TcpListener,
    api: &'static str,
}

pub struct Asked {
    stream: TcpStream,
    api: &'static str,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

/// A running inbox whose judge is a new model.
pub fn judged(api: &'static str) -> (Sayso, Model) {
    let sayso = Sayso::running();
    let model = Model::judging_for(&sayso, api);
    (sayso, model)
}

impl Model {
    pub fn new(api: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { listener, api }
    }

    pub fn judging_for(sayso: &Sayso, api: &'static str) -> Self {
        let model = Self::new(api);
        for (key, value) in [("provider", api), ("url", &model.url()), ("model", "tiny"), ("timeout_secs", "600")] {
            sayso.run(&["config", "set", &format!("judge.{key}"), value]).ok();
        }
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.listener.local_addr().unwrap())
    }

    pub fn next(&self) -> Asked {
        let (stream, _) = until("a call to the model", || self.listener.accept().ok());
        stream.set_nonblocking(false).unwrap();
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> =
            reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let fields = head.iter().filter_map(|line| line.split_once(": "));
        let headers: HashMap<_, _> = fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let body = serde_json::from_reader(reader.take(headers["content-length"].parse().unwrap())).unwrap();
        Asked { stream, api: self.api, path: head[0].split(' ').nth(1).unwrap().to_owned(), headers, body }
    }

    pub fn assert_not_asked(&self) {
        assert!(self.listener.accept().is_err(), "the model was asked");
    }

    /// A reply with this text, which ended by itself or was cut.
    pub fn reply(api: &str, text: &str, finished: bool) -> String {
        let (openai, anthropic) = if finished { ("stop", "end_turn") } else { ("length", "max_tokens") };
        match api {
            "openai" => json!({ "choices": [{ "message": { "content": text }, "finish_reason": openai }] }),
            _ => json!({ "content": [{ "type": "text", "text": text }], "stop_reason": anthropic }),
        }
        .to_string()
    }
}

pub fn http(status: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

impl Asked {
    /// The tool call that it is to rate.
    pub fn call(&self) -> Value {
        let message = self.body["messages"].as_array().unwrap().last().unwrap();
        serde_json::from_str(message["content"].as_str().unwrap()).unwrap()
    }

    pub fn key(&self) -> Option<&str> {
        match self.api {
            "openai" => self.headers.get("authorization").map(|value| value.strip_prefix("Bearer ").unwrap()),
            _ => self.headers.get("x-api-key").map(String::as_str),
        }
    }

    pub fn say(self, text: &str) {
        let reply = Model::reply(self.api, text, true);
        self.send(&http("200 OK", &reply));
    }

    /// Sayso may have hung up already.
    pub fn send(mut self, response: &str) {
        let _ = self.stream.write_all(response.as_bytes());
    }

    pub fn until_dropped(mut self) {
        self.stream.set_nonblocking(true).unwrap();
        until("Sayso to hang up", || matches!(self.stream.read(&mut [0]), Ok(0)).then_some(()));
    }
}
