//! Windows on an X11 display of this computer, through the window manager (EWMH).
//!
//! It sends its few requests over a socket of its own, which can time out where a whole X11 client would wait for ever.

use std::{
    io::{self, Read, Write},
    os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixStream},
    },
    time::{Duration, Instant},
};

use x11rb_protocol::{
    connect::Connect,
    protocol::xproto::{
        AtomEnum, ClientMessageEvent, EventMask, GetPropertyRequest, InternAtomRequest, SendEventRequest,
    },
    x11_utils::{ReplyRequest, Request, TryParse},
    xauth::{Family, get_auth},
};

use super::Window;
use crate::Attempt;

const PATIENCE: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(20);
const MOST_VALUES: u32 = 4096;
/// Says that the person asked, so that the window manager does not take it for an app that steals focus.
const FROM_A_PAGER: u32 = 2;
const ON_ALL_DESKTOPS: u32 = u32::MAX;
const ERROR: u8 = 0;
const REPLY: u8 = 1;

pub fn list(display: Option<String>) -> Attempt<Vec<Window>> {
    let mut display = Display::open(display)?;
    let mut read = || {
        let mut windows = Vec::new();
        for id in display.property(display.root, "_NET_CLIENT_LIST")? {
            let pid = display.property(id, "_NET_WM_PID")?;
            windows.extend(pid.first().map(|pid| Window { id: id.into(), pid: *pid }));
        }
        Ok(windows)
    };
    read().map_err(unreachable)
}

pub fn raise(display: Option<String>, window: Window) -> Attempt<()> {
    let mut display = Display::open(display)?;
    let has_come = u32::try_from(window.id).map_err(io::Error::other).and_then(|id| display.activate(id));
    has_come.map_err(unreachable)?.then_some(()).ok_or_else(|| "The window manager did not raise its window.".into())
}

fn unreachable(error: io::Error) -> String {
    format!("Its X11 display cannot be reached: {error}.")
}

struct Display {
    stream: UnixStream,
    root: u32,
}

impl Display {
    fn open(name: Option<String>) -> Attempt<Self> {
        let name = name.ok_or("Its terminal is on no X11 display.")?;
        let number = name.trim_start_matches("unix").strip_prefix(':').and_then(|rest| rest.split('.').next());
        let number = number.and_then(|number| number.parse().ok()).ok_or("Its display is on another computer.")?;
        Self::connect(number).map_err(unreachable)
    }

    fn connect(number: u16) -> io::Result<Self> {
        let path = format!("/tmp/.X11-unix/X{number}");
        let mut stream = UnixStream::connect(&path)
            .or_else(|_| UnixStream::connect_addr(&SocketAddr::from_abstract_name(&path)?))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let host = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        // Without a file of cookies, the display may still admit its own user.
        let cookie = get_auth(Family::LOCAL, host.trim().as_bytes(), number).ok().flatten();
        let (scheme, secret) = cookie.unwrap_or_default();
        let (mut connect, greeting) = Connect::with_authorization(scheme, secret);
        stream.write_all(&greeting)?;
        loop {
            let wanted = connect.buffer().len();
            stream.read_exact(connect.buffer())?;
            if connect.advance(wanted) {
                break;
            }
        }
        let setup = connect.into_setup().map_err(io::Error::other)?;
        let root = setup.roots.first().ok_or_else(|| io::Error::other("it has no screen"))?.root;
        Ok(Self { stream, root })
    }

    /// Whether the window became the active one.
    fn activate(&mut self, window: u32) -> io::Result<bool> {
        // Some window managers would only mark a window that is on another desktop.
        if let Some(desktop) = self.property(window, "_NET_WM_DESKTOP")?.pop().filter(|it| *it != ON_ALL_DESKTOPS) {
            self.tell_manager(self.root, "_NET_CURRENT_DESKTOP", desktop)?;
        }
        self.tell_manager(window, "_NET_ACTIVE_WINDOW", FROM_A_PAGER)?;
        let give_up_at = Instant::now() + PATIENCE;
        while self.property(self.root, "_NET_ACTIVE_WINDOW")?.first() != Some(&window) {
            if Instant::now() > give_up_at {
                return Ok(false);
            }
            std::thread::sleep(PAUSE);
        }
        Ok(true)
    }

    /// Empty if it is not set, or the window has just closed.
    fn property(&mut self, window: u32, name: &str) -> io::Result<Vec<u32>> {
        let (property, type_) = (self.atom(name)?, AtomEnum::ANY.into());
        let request =
            GetPropertyRequest { delete: false, window, property, type_, long_offset: 0, long_length: MOST_VALUES };
        Ok(self.ask(request)?.and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default())
    }

    fn tell_manager(&mut self, window: u32, name: &str, value: u32) -> io::Result<()> {
        let event: [u8; 32] = ClientMessageEvent::new(32, window, self.atom(name)?, [value, 0, 0, 0, 0]).into();
        self.send(SendEventRequest {
            propagate: false,
            destination: self.root,
            event_mask: EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY,
            event: std::borrow::Cow::Owned(event),
        })
    }

    fn atom(&mut self, name: &str) -> io::Result<u32> {
        let reply = self.ask(InternAtomRequest { only_if_exists: false, name: name.as_bytes().into() })?;
        reply.map(|reply| reply.atom).ok_or_else(|| io::Error::other("it refused a request"))
    }

    /// `None` for an error.
    fn ask<R: ReplyRequest>(&mut self, request: R) -> io::Result<Option<R::Reply>> {
        self.send(request)?;
        loop {
            let mut packet = vec![0; 32];
            self.stream.read_exact(&mut packet)?;
            match packet[0] {
                ERROR => return Ok(None),
                REPLY => {
                    let words = u32::from_ne_bytes([packet[4], packet[5], packet[6], packet[7]]);
                    (&mut self.stream).take(u64::from(words) * 4).read_to_end(&mut packet)?;
                    return R::Reply::try_parse(&packet).map(|(reply, _)| Some(reply)).map_err(io::Error::other);
                }
                _an_event_for_every_client => {}
            }
        }
    }

    fn send(&mut self, request: impl Request) -> io::Result<()> {
        self.stream.write_all(&request.serialize(0).0)
    }
}
