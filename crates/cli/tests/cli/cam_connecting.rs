//! `sayso connect cam`, and the port that it opens.

use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::cam_harness::{CONFIG, Cam, question};

const OTHER_GATEWAY: &str = "{\r\n\t\"theme\": \"dark\",\r\n\t\"webhook\": {\r\n\t\t\"gateway_url\": \"http://localhost:18789\",\r\n\t\t\
                             \"hook_token\": \"their-own-token\",\r\n\t\t\"timeout_secs\": 30\r\n\t}\r\n}";

#[test]
fn connecting_needs_an_inbox_and_consent() {
    let mut cam = Cam::apart();
    cam.spawn(&["connect", "cam"]).feed(b"n\n").finish().fails(3, "Nothing was changed");
    cam.kill();
    cam.run(&["connect", "cam", "--yes"]).fails(1, "No inbox is running");
    assert!(!cam.path(CONFIG).exists());
}

#[test]
fn the_token_is_in_cams_private_file_alone_and_outlasts_a_restart() {
    let mut cam = Cam::apart();
    let shown = cam.run(&["connect", "cam", "--yes"]).ok().stdout;
    let (address, token) = cam.webhook();
    assert!(address.starts_with("127.0.0.1:"));
    crate::harness::assert_private(&cam.path(CONFIG));
    assert!(cam.run(&["connect", "cam", "--yes"]).ok().stdout.contains("Already connected"));
    cam.post(&question("cam-1", "Before the restart?"));
    assert!(!shown.contains(&token) && !cam.data_holds(&token));
    assert!(cam.data_holds("Before the restart?"));

    cam.kill();
    cam.start();
    assert_eq!(cam.webhook(), (address.clone(), token));
    cam.post(&question("cam-2", "After it?"));
    assert_eq!(cam.open().len(), 2);
    assert!(cam.run(&["doctor"]).stdout.contains("A test event with CAM's token reached the inbox"));

    cam.run(&["disconnect", "cam", "--yes"]).ok();
    assert!(TcpStream::connect(&address).is_err());
    assert!(!cam.path(CONFIG).exists());
}

#[test]
fn a_displaced_gateway_is_named_and_put_back_even_with_the_inbox_closed() {
    let mut cam = Cam::apart();
    cam.write(CONFIG, OTHER_GATEWAY);
    let shown = cam.run(&["connect", "cam", "--yes"]).ok().stdout;
    assert!(shown.contains("one gateway only") && !shown.contains("their-own-token"), "{shown}");
    let (address, token) = cam.webhook();
    assert_eq!(cam.read(CONFIG), OTHER_GATEWAY.replace("localhost:18789", &address).replace("their-own-token", &token));

    cam.write(CONFIG, &cam.read(CONFIG).replace("dark", "light"));
    cam.kill();
    cam.run(&["uninstall"]).ok();
    assert_eq!(cam.read(CONFIG), OTHER_GATEWAY.replace("dark", "light"));
    cam.start();
    assert!(TcpStream::connect(address).is_err());
}

#[test]
fn a_file_that_cam_would_ignore_or_sayso_cannot_read_is_explained() {
    let cam = Cam::apart();
    cam.write(CONFIG, "{\n  \"webhook\": ");
    cam.run(&["connect", "cam", "--yes"]).fails(1, "is not valid JSON on line 2");
    assert_eq!(cam.read(CONFIG), "{\n  \"webhook\": ");
    for (text, flaw) in [("\u{FEFF}{}", "a byte order mark"), ("{\n  // mine\n}", "a trailing comma on line 2")] {
        cam.write(CONFIG, text);
        assert!(cam.run(&["connect", "cam", "--yes"]).ok().stdout.contains(flaw));
        cam.run(&["disconnect", "cam", "--yes"]).ok();
        assert_eq!(cam.read(CONFIG), text);
    }
}

#[test]
fn a_port_that_was_taken_is_a_problem_until_connecting_moves_it() {
    let mut cam = Cam::connected();
    let (address, token) = cam.webhook();
    cam.kill();
    let _taken = TcpListener::bind(&address).unwrap();
    cam.start();
    assert!(cam.run(&["doctor"]).fails(1, "found a problem").stdout.contains("cannot listen on port"));
    crate::harness::until("a notice", || cam.notices().contains("CAM cannot reach Sayso").then_some(()));

    cam.run(&["connect", "cam", "--yes"]).ok();
    assert_ne!(cam.webhook().0, address);
    assert_eq!(cam.post_as(&token, b"{}").0, 401);
    cam.card(&question("cam-1", "Now?"));
}

#[test]
fn what_is_not_an_event_with_the_token_is_refused_with_its_cause() {
    let cam = Cam::connected();
    let (token, event) = (cam.webhook().1, question("cam-1", "Which?").to_string());
    let refused = |(status, body): (u16, serde_json::Value), expected: u16, cause: &str| {
        assert_eq!((status, &body["ok"]), (expected, &json!(false)), "{body}");
        assert!(body["error"].as_str().unwrap().contains(cause), "{body}");
    };
    for wrong in ["", "wrong", &token[..token.len() - 1], &format!("{token}0")] {
        refused(cam.post_as(wrong, event.as_bytes()), 401, "token");
    }
    refused(cam.http("POST /hooks/agent HTTP/1.1", b""), 401, "token");
    let with_token = |start: &str, more: &str| format!("{start} HTTP/1.1\r\nAuthorization: Bearer {token}{more}");
    refused(cam.http(&with_token("GET /hooks/agent", ""), b""), 405, "POST");
    refused(cam.http(&with_token("POST /hooks", ""), b""), 404, "/hooks/agent");

    let deep = format!("{}{}", "[".repeat(65), "]".repeat(65));
    for (body, cause) in [
        (&b""[..], "not JSON"),
        (&event.as_bytes()[..40], "not JSON"),
        (b"{\"message\":\"\xFF\"}", "UTF-8"),
        (b"[]", "neither"),
        (deep.as_bytes(), "limit of 64"),
        (br#"{"event_type":"error"}"#, "agent_id"),
        (br#"{"agent_id":"a","event_type":"nap"}"#, "waiting_for_input"),
        (br#"{"agent_id":"a","event_type":"error","context":7}"#, "`context` must be an object"),
    ] {
        refused(cam.post_as(&token, body), 400, cause);
    }

    let large = vec![b' '; (16 << 20) + 1];
    refused(cam.post_as(&token, &large), 413, "16 MiB");
    let chunked = [format!("{:x}\r\n", large.len()).as_bytes(), &large, b"\r\n0\r\n\r\n"].concat();
    refused(cam.http(&with_token("POST /hooks/agent", "\r\nTransfer-Encoding: chunked"), &chunked), 413, "16 MiB");
    refused(cam.http(&with_token("POST /hooks/agent", "\r\nContent-Length: 50"), b"{"), 408, "to arrive");
    assert!(cam.open().is_empty());
    cam.card(&question("cam-1", "Still there?"));
}
