use std::io::IsTerminal;

use sayso_model::Progress;
use serde_json::json;

use super::actions::unless_executed;
use crate::context::{Context, Done, result_of, write_line};

pub async fn run(context: &Context, question: &str, options: &[String], timeout_secs: Option<u32>) -> Done {
    let id = uuid::Uuid::new_v4().to_string();
    let args = json!({ "question": question, "options": options, "timeout_secs": timeout_secs, "id": id });
    let progress: Progress = result_of(context.client.invoke_across_restarts("user.ask", args).await?)?;
    if let Some(stop) = unless_executed(&progress) {
        return Err(stop);
    }
    let answer = progress.answers.iter().flatten().flatten().cloned().collect::<Vec<_>>().join("\n");
    if context.json || std::io::stdout().is_terminal() {
        context.show(&json!({ "id": progress.id, "answer": answer, "answers": progress.answers }), |_| answer.clone());
    } else {
        // A script gets the answer exactly as it was given.
        write_line(&answer);
    }
    Ok(())
}
