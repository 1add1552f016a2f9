//! Reads the release feed, if the person has named one: once a day, or when asked. Nothing is ever downloaded.

use std::{sync::Arc, time::Duration};

use sayso_http::{Http, Url};
use sayso_inbox::{Action, ActionSpec, Call, Inbox, NoInput, fingerprint};
use sayso_model::{Caller, Error, NoticeKind, Result, Surface, Topic, is_private, text};
use sayso_store::{Durability, marks};
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::Matter;
use crate::desk::Desk;

const A_DAY: Duration = Duration::from_secs(24 * 60 * 60);
const TIME_TO_READ: Duration = Duration::from_secs(15);
const LONGEST_FEED: usize = 2 << 20;
const LONGEST_ADDRESS: usize = 300;
const CURRENT: &str = env!("CARGO_PKG_VERSION");
const UPDATE: Matter = Matter { kind: NoticeKind::Update, source: None };
const READ_AT: &str = "feed-read:";

#[derive(Serialize, TS)]
struct UpdateCheck {
    current: String,
    newer: Option<String>,
}

/// As GitHub gives the latest release, or all of them.
#[derive(Deserialize)]
#[serde(untagged)]
enum Feed {
    All(Vec<Release>),
    Latest(Release),
}

#[derive(Deserialize)]
struct Release {
    tag_name: String,
    html_url: Option<String>,
    #[serde(default)]
    draft: bool,
    #[serde(default)]
    prerelease: bool,
}

pub(crate) fn actions(desk: &Arc<Desk>) -> [Action; 2] {
    let (asked, due) = (desk.clone(), desk.clone());
    [
        ActionSpec::writes("update.check", "Look for a newer Sayso")
            .about("Settings", "Reads the release feed now, and posts a notice if there is a newer version.")
            .only_at_the_desk()
            .never_asks()
            .unrecorded()
            .run(move |call, _: NoInput| check(call, asked.clone())),
        ActionSpec::writes("update.review", "Look for a newer Sayso if it is time")
            .about("Settings", "Reads the release feed if a day has passed, and gives the seconds until the next time.")
            .only_on(&[Surface::App])
            .internal()
            .run(move |call, _: NoInput| review(call, due.clone())),
    ]
}

pub(crate) async fn follow(inbox: Inbox) {
    let mut changes = inbox.subscribe(&Caller::app());
    loop {
        let wait = inbox.call::<Option<u32>>(&Caller::app(), "update.review", json!({})).await;
        let wait = wait.map_or(Some(A_DAY), |seconds| seconds.map(|seconds| Duration::from_secs(seconds.into())));
        tokio::select! {
            () = tokio::time::sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            () = changes.until_any_of(&[Topic::Settings]) => {}
        }
    }
}

async fn review(call: Call, desk: Arc<Desk>) -> Result<Option<u32>> {
    let is_installed = |title: &str| title.split(' ').find_map(version).is_some_and(|it| Some(it) <= version(CURRENT));
    UPDATE.withdraw(&call, |notice| is_installed(&notice.title)).await?;
    let feed = call.settings().update_feed;
    if is_off(&feed) {
        desk.change(&call, |status| status.update_problem = None);
        return Ok(None);
    }
    // A time in the future means that the clock was set back.
    let read_at = marks::get(call.store().reader(), &mark(&feed)).await?;
    let left = read_at.and_then(|at| A_DAY.checked_sub((sayso_model::now() - at).to_std().ok()?));
    if left.is_none() {
        // Its failure is kept for `desktop.status`.
        let _ = check(call, desk).await;
    }
    Ok(u32::try_from(left.unwrap_or(A_DAY).as_secs() + 1).ok())
}

async fn check(call: Call, desk: Arc<Desk>) -> Result<UpdateCheck> {
    let feed = call.settings().update_feed;
    if is_off(&feed) {
        return Err(Error::invalid("No release feed is set. Put its address in updates.feed"));
    }
    let mut transaction = call.store().begin(Durability::Process).await?;
    marks::clear_starting_with(&mut transaction, READ_AT).await?;
    marks::set(&mut transaction, &mark(&feed), sayso_model::now()).await?;
    transaction.commit().await?;

    let found = newest(&feed)
        .await
        .map_err(|error| Error::new(error.code, format!("The release feed cannot be read. {error}")));
    desk.change(&call, |status| status.update_problem = found.as_ref().err().map(ToString::to_string));
    let newer = found?.filter(|(newest, _)| Some(newest) > version(CURRENT).as_ref());
    match &newer {
        Some((version, page)) => {
            let body = format!("You have {CURRENT}. {}", page.as_ref().map(Url::as_str).unwrap_or_default());
            UPDATE
                .tell(&call, &version.to_string(), format!("Sayso {version} is available"), body.trim().into())
                .await?;
        }
        None => UPDATE.withdraw(&call, |_| true).await?,
    }
    Ok(UpdateCheck { current: CURRENT.to_owned(), newer: newer.map(|(version, _)| version.to_string()) })
}

/// With the address of its page.
async fn newest(feed: &str) -> Result<Option<(Version, Option<Url>)>> {
    let url = Url::parse(feed).ok().filter(is_private);
    let url =
        url.ok_or_else(|| Error::invalid("Its address must start with https://, unless it is on this computer"))?;
    let http = Http::default();
    let reading = tokio::time::timeout(TIME_TO_READ, http.get(&url, LONGEST_FEED)).await;
    let (status, body) = reading.map_err(|_| Error::unavailable("It did not answer in time"))??;
    if !status.is_success() {
        return Err(Error::unavailable(format!("It answered {status}")));
    }
    let releases = match serde_json::from_str(&text::decode_file(body)?) {
        Ok(Feed::All(releases)) => releases,
        Ok(Feed::Latest(release)) => vec![release],
        Err(_) => return Err(Error::invalid("It is not a list of releases with a tag_name each")),
    };
    let published = releases.into_iter().filter(|release| !release.draft && !release.prerelease);
    let page = |address: String| {
        Url::parse(&address).ok().filter(|url| is_private(url) && url.as_str().len() <= LONGEST_ADDRESS)
    };
    let described = published.filter_map(|it| Some((version(&it.tag_name)?, it.html_url.and_then(page))));
    Ok(described.filter(|(version, _)| version.pre.is_empty()).max())
}

/// Without its build label, which says nothing about which is newer.
fn version(tag: &str) -> Option<Version> {
    Version::parse(tag.trim().trim_start_matches(['v', 'V']).split('+').next()?).ok()
}

fn is_off(feed: &str) -> bool {
    ["", "off", "none"].iter().any(|word| feed.eq_ignore_ascii_case(word))
}

fn mark(feed: &str) -> String {
    format!("{READ_AT}{}", fingerprint([feed]))
}
