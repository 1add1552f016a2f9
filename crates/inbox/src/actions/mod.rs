//! The core's actions. A new one is a declaration in its subject's file; a new subject is a line here.

mod approvals;
mod grants;
mod history;
mod notices;
mod policies;
mod registry;
mod requests;
mod sessions;
mod settings;
mod steering;
mod user;

use sayso_model::{Error, Result};

use crate::Action;

pub(crate) fn all() -> Vec<Action> {
    [
        sessions::actions(),
        steering::actions(),
        requests::actions(),
        approvals::actions(),
        user::actions(),
        notices::actions(),
        history::actions(),
        grants::actions(),
        policies::actions(),
        settings::actions(),
        registry::actions(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Without anything to add, the order stays that of arrival, whatever the clock did meanwhile.
fn merge<T, Order: Ord>(all: &mut Vec<T>, more: Vec<T>, order: fn(&T) -> Order) {
    if !more.is_empty() {
        all.extend(more);
        all.sort_by_key(order);
    }
}

pub(crate) fn by_prefix<T>(mut all: Vec<T>, prefix: &str, noun: &str, id: fn(&T) -> &String) -> Result<T> {
    all.retain(|item| !prefix.is_empty() && id(item).starts_with(&prefix.to_lowercase()));
    if all.len() > 1 {
        return Err(Error::invalid(format!("Several {noun}s start with “{prefix}”. Give more of the id")));
    }
    all.pop().ok_or_else(|| Error::not_found(format!("There is no {noun} “{prefix}”")))
}
