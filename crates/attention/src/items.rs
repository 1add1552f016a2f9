//! What in the inbox deserves a banner, and when the person wants none. Nothing here keeps state.

use std::collections::HashMap;

use chrono::{DateTime, FixedOffset, TimeDelta};
use sayso_model::{InboxView, Kind, Notice, NoticeKind, RequestRow, Risk, Session, Settings, Timestamp};

const FRESH_CRASH: TimeDelta = TimeDelta::minutes(1);

/// The time with the local offset, which quiet hours need.
pub type Now = DateTime<FixedOffset>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    /// A request's id, or the signature and folder that twins share.
    Request(String, Option<String>),
    Turn(String, Option<Timestamp>),
    Notice(String),
    Summary,
    LostPress,
    Test,
}

pub enum Item<'a> {
    /// One request, or the same one from several sessions. Never empty.
    Requests(Vec<&'a RequestRow>),
    Turn(&'a Session),
    Notice(&'a Notice),
}

pub enum Hold {
    Until(Timestamp),
    UntilSettingsChange,
}

/// Requests first, and each kind oldest first.
pub fn items(view: &InboxView) -> Vec<(Key, Item<'_>)> {
    let mut groups: Vec<(Key, Vec<&RequestRow>)> = Vec::new();
    let mut positions = HashMap::new();
    for row in &view.requests {
        let key = Key::Request(row.signature.as_ref().unwrap_or(&row.id).clone(), row.cwd.clone());
        let position = *positions.entry(key.clone()).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(row);
    }
    let requests = groups.into_iter().map(|(key, rows)| (key, Item::Requests(rows)));
    let turns = view.your_turn.iter().map(|one| (Key::Turn(one.key.clone(), one.turn_ended_at), Item::Turn(one)));
    let notices = view.notices.iter().rev().map(|notice| (Key::Notice(notice.id.clone()), Item::Notice(notice)));
    requests.chain(turns).chain(notices).collect()
}

impl Item<'_> {
    pub fn is_request(&self) -> bool {
        matches!(self, Self::Requests(_))
    }

    /// At start-up, finished turns and notices are old news. Requests still wait, and a crash may be of this moment.
    pub fn is_news_at_start(&self, now: Now) -> bool {
        match self {
            Self::Requests(_) => true,
            Self::Turn(_) => false,
            Self::Notice(notice) => {
                notice.kind == NoticeKind::Crashed && now.to_utc() - notice.created_at < FRESH_CRASH
            }
        }
    }

    pub fn project(&self) -> Option<&str> {
        match self {
            Self::Requests(rows) => rows[0].project.as_deref(),
            Self::Turn(session) => session.project.as_deref(),
            Self::Notice(notice) => notice.project.as_deref(),
        }
    }

    /// Differs when its banner would: as twins come and go, or as a notice is added to.
    pub fn parts(&self) -> Vec<String> {
        match self {
            Self::Requests(rows) => rows.iter().map(|row| row.id.clone()).collect(),
            Self::Turn(_) => Vec::new(),
            Self::Notice(notice) => vec![notice.title.clone()],
        }
    }

    pub fn is_wanted(&self, settings: &Settings) -> bool {
        match self {
            Self::Requests(rows) => match rows[0].kind {
                Kind::Permission => settings.notify_permission,
                Kind::UserAction => settings.notify_user_action,
                Kind::Approval => settings.notify_approval,
            },
            Self::Turn(_) => settings.notify_finished,
            Self::Notice(_) => settings.notify_notice,
        }
    }

    pub fn may_fold(&self) -> bool {
        match self {
            Self::Requests(rows) => rows.iter().all(|row| row.kind != Kind::UserAction && row.risk != Some(Risk::High)),
            Self::Turn(_) => true,
            Self::Notice(notice) => notice.kind != NoticeKind::Crashed,
        }
    }

    /// How long it is left before its reminder. An approval has none, since its requester goes on meanwhile.
    pub fn reminds_after(&self, settings: &Settings) -> Option<TimeDelta> {
        let blocks = matches!(self, Self::Requests(rows) if rows[0].kind != Kind::Approval);
        (blocks && settings.remind_after_secs > 0).then(|| TimeDelta::seconds(settings.remind_after_secs.into()))
    }

    /// Another hold may follow when this one ends.
    pub fn hold(&self, settings: &Settings, now: Now) -> Option<Hold> {
        let is_muted = |project: &str| settings.muted_projects.iter().any(|muted| muted.eq_ignore_ascii_case(project));
        if settings.notifications_paused || self.project().is_some_and(is_muted) {
            return Some(Hold::UntilSettingsChange);
        }
        let end_of_quiet = settings.quiet_hours.filter(|hours| hours.contains(now.time())).map(|hours| {
            let left = hours.until - now.time();
            now.to_utc() + if left < TimeDelta::zero() { left + TimeDelta::days(1) } else { left }
        });
        settings.snoozed_until.filter(|until| *until > now).max(end_of_quiet).map(Hold::Until)
    }
}
