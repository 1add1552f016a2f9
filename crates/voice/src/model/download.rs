//! Fetches a model from Hugging Face, and goes on where it was interrupted.
//!
//! Invariant: a file gets its name only once it is whole, and matches the digest that the hub gave for it.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Read, Seek, Write},
    path::Path,
    time::Duration,
};

use sayso_http::{Download, HeaderMap, Http, StatusCode, Url, is_loopback};
use sayso_model::{Error, Result, speech::MODEL_FILES};
use sha2::{Digest, Sha256};

use super::Model;

const HUB: &str = "https://huggingface.co";
const MOST_REDIRECTS: usize = 5;
const LONGEST_STALL: Duration = Duration::from_secs(120);

impl Model {
    /// `progress` is told the bytes that there are of the file being fetched, and how many it has in all.
    pub async fn download(&self, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        let Some(name) = &self.name else { return self.ensure_present() };
        let hub = std::env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty()).unwrap_or_else(|| HUB.to_owned());
        for file in MODEL_FILES.into_iter().filter(|file| !self.folder.join(file).is_file()) {
            let url = Url::parse(&format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/')));
            let url = url.map_err(|error| Error::invalid(format!("HF_ENDPOINT is not an address: {error}")))?;
            fetch(url, &self.folder, file, &mut progress)
                .await
                .map_err(|error| Error::new(error.code, format!("Cannot download {file} of {name}. {error}")))?;
        }
        Ok(())
    }
}

async fn fetch(url: Url, folder: &Path, name: &str, progress: &mut impl FnMut(u64, u64)) -> Result<()> {
    let unwritable = |error: io::Error| Error::failed(format!("Cannot write in {}: {error}", folder.display()));
    let part = folder.join(format!("{name}.part"));
    fs::create_dir_all(folder).map_err(unwritable)?;
    let mut file =
        OpenOptions::new().create(true).truncate(false).read(true).write(true).open(&part).map_err(unwritable)?;
    if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        return Err(Error::unavailable("It is being downloaded already"));
    }
    // One byte is fetched again, so that there is a range to ask for even if all had arrived.
    let mut received = file.metadata().map_err(unwritable)?.len().saturating_sub(1);
    let (mut download, mut digest) = open(url.clone(), received).await?;
    if received > 0 && digest.is_none() {
        // Nothing would show that the two parts are of the same file.
        received = 0;
        (download, digest) = open(url, received).await?;
    }
    match download.status() {
        StatusCode::PARTIAL_CONTENT => {}
        StatusCode::OK => received = 0,
        refused => {
            if received == 0 || refused == StatusCode::RANGE_NOT_SATISFIABLE {
                let _ = fs::remove_file(&part).and_then(|()| fs::remove_dir(folder));
            }
            return Err(Error::unavailable(match refused.as_u16() {
                401 | 403 | 404 => format!("The hub has no such public file ({refused}). Check the model's name"),
                _ => format!("The hub answered {refused}. Try again"),
            }));
        }
    }
    file.set_len(received).and_then(|()| file.seek(io::SeekFrom::End(0))).map_err(unwritable)?;
    let total = received + download.length().unwrap_or_default();
    while let Some(chunk) = in_time(download.next_chunk()).await? {
        file.write_all(chunk.as_ref()).map_err(unwritable)?;
        received += chunk.as_ref().len() as u64;
        progress(received, total.max(received));
    }
    file.sync_all().map_err(unwritable)?;
    if let Some(digest) = digest
        && digest != digest_of(&mut file).await.map_err(unwritable)?
    {
        fs::remove_file(&part).map_err(unwritable)?;
        return Err(Error::failed("It arrived damaged, and was deleted. Try again"));
    }
    fs::rename(part, folder.join(name)).map_err(unwritable)
}

/// With the file's SHA-256, which the hub gives for large files before it redirects to where they are stored.
async fn open(mut url: Url, from: u64) -> Result<(Download, Option<String>)> {
    let (http, mut digest) = (Http::default(), None);
    for _ in 0..=MOST_REDIRECTS {
        if url.scheme() != "https" && !is_loopback(&url) {
            return Err(Error::refused("A model is fetched only over HTTPS"));
        }
        let download = in_time(http.download(&url, from)).await?;
        digest = digest.or_else(|| digest_in(download.headers()));
        match header(download.headers(), "location").filter(|_| download.status().is_redirection()) {
            Some(next) => url = url.join(next).map_err(|_| Error::failed("The hub redirects to no address"))?,
            None => return Ok((download, digest)),
        }
    }
    Err(Error::failed("The hub redirects without end"))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn digest_in(headers: &HeaderMap) -> Option<String> {
    let tag = header(headers, "x-linked-etag").or_else(|| header(headers, "etag"))?.trim_matches('"');
    (tag.len() == 64 && tag.bytes().all(|digit| digit.is_ascii_hexdigit())).then(|| tag.to_ascii_lowercase())
}

/// In pieces, so that a pause ends it and frees the file.
async fn digest_of(file: &mut File) -> io::Result<String> {
    let mut hasher = Sha256::new();
    file.rewind()?;
    while io::copy(&mut file.take(1 << 18), &mut hasher)? > 0 {
        tokio::task::yield_now().await;
    }
    Ok(format!("{:x}", hasher.finalize()))
}

async fn in_time<T>(step: impl Future<Output = Result<T>>) -> Result<T> {
    let stalled = |_| Error::unavailable("The connection has stalled. Try again, and it goes on from there");
    tokio::time::timeout(LONGEST_STALL, step).await.map_err(stalled)?
}
