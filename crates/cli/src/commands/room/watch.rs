//! `sayso room watch`: a line for each thing that the other side does, and none of its words.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Flags, call, side};
use crate::context::{Context, Done, Exit, Stop, print, tell};

const WAIT_SECS: u32 = 20;
const TIME_FOR_THE_OWN_CLOSE: Duration = Duration::from_secs(120);

pub async fn run(context: &Context, flags: &Flags) -> Done {
    let args = side(flags, json!({ "wait": WAIT_SECS }))?;
    let mut cursor = Value::Null;
    let ended = follow(context, flags, &args, &mut cursor).await;
    let reason = ended.as_ref().map_or("error", |reason| reason);
    if let Err(stop) = &ended {
        print(&format!("error {}", sayso_model::text::visible_line(&stop.message)));
    }
    tell(
        &json!({ "closed_mutually": reason == "mutual_close", "last_cursor": cursor, "exit_reason": reason })
            .to_string(),
    );
    // That line is the last on stderr.
    ended.map(drop).map_err(|_| Stop::new(Exit::Error, ""))
}

async fn follow(context: &Context, flags: &Flags, args: &Value, cursor: &mut Value) -> Done<&'static str> {
    let mut other_closed_at: Option<Instant> = None;
    loop {
        let (began, mut news) = (Instant::now(), call(context, "room.watch", args.clone(), false).await?);
        *cursor = news["cursor"].take();
        let events = news["events"].as_array().into_iter().flatten();
        let shown: Vec<&Value> =
            events.filter(|event| event["from"] != args["role"] || flags.has("include-self")).collect();
        for event in &shown {
            let is_a_close = event["kind"] == "close";
            print(&format!("{} {event}", if is_a_close { "close_available" } else { "event_available" }));
            other_closed_at = other_closed_at.or((is_a_close && event["from"] != args["role"]).then(Instant::now));
        }
        match other_closed_at {
            _ if news["closed"] == true => {
                print("mutual_close");
                return Ok("mutual_close");
            }
            Some(at) if at.elapsed() > TIME_FOR_THE_OWN_CLOSE => {
                return Err(Stop::new(Exit::Error, "The other side has closed, and this one has not"));
            }
            None if flags.has("once") && !shown.is_empty() => return Ok("once"),
            // For a relay that does not wait.
            _ if news["events"] == json!([]) => {
                tokio::time::sleep(Duration::from_secs(1).saturating_sub(began.elapsed())).await
            }
            _ => {}
        }
    }
}
