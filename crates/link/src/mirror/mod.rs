//! The copies of what linked inboxes show this one. They live in memory, and are made afresh with each connection.
//!
//! Invariant: an id names one thing. A peer cannot show a request under the id of one that is here, nor a friend under
//! that of a machine's, and a session's key starts with its machine's.

mod forward;
mod watch;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Mutex,
};

use sayso_inbox::{Mirrored, Target};
use sayso_model::{Machine, NoticeKind, RequestRow, ShareLevel, lock};
pub use watch::watch;

use crate::wire::Thing;

/// So that a late answer is told what happened, and a settled request can still be read.
const MOST_FORMER: usize = 1_000;
const KEY_PREFIX: usize = 16;

/// With the id that it has in this inbox.
type Key = (Target, String);

#[derive(Default)]
pub struct Copies(Mutex<BTreeMap<String, Mirror>>);

struct Mirror {
    machine: Machine,
    things: BTreeMap<Key, (Thing, Option<ShareLevel>)>,
    /// The ids of its requests that are not, or no longer, among the things.
    former: VecDeque<String>,
}

/// The key that a peer's session has here.
pub fn local_key(peer_id: &str, key: &str) -> String {
    format!("{}/{key}", &peer_id[..KEY_PREFIX.min(peer_id.len())])
}

fn owners_key(local: &str) -> &str {
    local.split_once('/').map_or(local, |(_, key)| key)
}

/// The signature too, or equal commands on two machines would be one row with one answer.
fn adopt_row(row: &mut RequestRow, machine: &Machine) {
    for name in [&mut row.session_key, &mut row.signature].into_iter().flatten() {
        *name = local_key(&machine.id, name);
    }
    row.machine = Some(machine.clone());
}

impl Thing {
    /// Gives it the names that it has here.
    fn adopt(&mut self, machine: &Machine) -> Key {
        match self {
            Self::Request(detail) => {
                adopt_row(&mut detail.request.row, machine);
                (Target::Request, detail.request.row.id.clone())
            }
            Self::Session(session) => {
                (session.key, session.process) = (local_key(&machine.id, &session.key), None);
                session.turn_ended_at.take_if(|_| machine.share.is_some());
                (Target::Session, session.key.clone())
            }
            Self::Notice(notice) => {
                notice.session_key = notice.session_key.as_ref().map(|key| local_key(&machine.id, key));
                // Their buttons would act on this computer.
                if matches!(notice.kind, NoticeKind::Repair | NoticeKind::Update | NoticeKind::Friend) {
                    notice.kind = NoticeKind::Warning;
                }
                (Target::Notice, notice.id.clone())
            }
        }
    }

    fn label(&self) -> String {
        match self {
            Self::Request(detail) => detail.request.row.summary.clone(),
            Self::Session(session) => session.label(),
            Self::Notice(notice) => notice.title.clone(),
        }
    }
}

impl Mirror {
    fn machine_for(&self, share: Option<ShareLevel>) -> Machine {
        Machine { share: self.machine.share.map(|least| share.unwrap_or(least)), ..self.machine.clone() }
    }

    fn remember(&mut self, request_id: &str) {
        if !self.former.iter().any(|known| known == request_id) {
            self.former.truncate(MOST_FORMER - 1);
            self.former.push_front(request_id.to_owned());
        }
    }

    fn remove(&mut self, key: &Key) {
        if self.things.remove(key).is_some() && key.0 == Target::Request {
            self.remember(&key.1);
        }
    }

    fn matching(&self, target: Target, is_match: &impl Fn(&str, Option<&str>) -> bool) -> Vec<Mirrored> {
        let present = self.things.iter().filter(|((kind, id), (thing, _))| {
            let own_id = if let Thing::Session(session) = thing { Some(session.session_id.as_str()) } else { None };
            *kind == target && is_match(id, own_id)
        });
        let is_gone = |id: &&String| is_match(id, None) && !self.things.contains_key(&(target, (*id).clone()));
        let former = self.former.iter().filter(|_| target == Target::Request).filter(is_gone);
        let present = present.map(|((_, id), (thing, share))| (id, thing.label(), *share));
        let all = present.chain(former.map(|id| (id, id.clone(), None)));
        all.map(|(id, label, share)| Mirrored { machine: self.machine_for(share), target, id: id.clone(), label })
            .collect()
    }
}

impl Copies {
    /// True if any was dropped.
    pub fn keep_only(&self, is_kept: impl Fn(&str) -> bool) -> bool {
        lock(&self.0).extract_if(.., |id, _| !is_kept(id)).count() > 0
    }

    /// True if it was in sight until now.
    pub fn lose_sight_of(&self, id: &str) -> bool {
        lock(&self.0).get_mut(id).is_some_and(|mirror| std::mem::take(&mut mirror.machine.reachable))
    }

    /// What `pick` makes of each thing, given its machine as it is now.
    fn gather<T>(&self, pick: impl Fn(&Thing, &dyn Fn() -> Option<Machine>) -> Option<T>) -> Vec<T> {
        let (mirrors, pick) = (lock(&self.0), &pick);
        let picked = mirrors.values().flat_map(|mirror| {
            mirror.things.values().filter_map(move |(thing, share)| pick(thing, &|| Some(mirror.machine_for(*share))))
        });
        picked.collect()
    }

    fn find(&self, target: Target, name: &str) -> Vec<Mirrored> {
        let mirrors = lock(&self.0);
        let all = |is_match: &dyn Fn(&str, Option<&str>) -> bool| -> Vec<Mirrored> {
            mirrors.values().flat_map(|mirror| mirror.matching(target, &is_match)).collect()
        };
        match all(&|id, _| id == name).into_iter().min_by_key(|found| found.machine.share) {
            Some(exact) => vec![exact],
            None => all(&|id, own_id| own_id.unwrap_or(id).starts_with(name)),
        }
    }
}
