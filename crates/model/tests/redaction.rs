use sayso_model::redaction::{MASK, Redacted, redact, redact_json};
use serde_json::json;

const SECRET: &str = "Zq7hunter2Zq7hunter2Zq7hunter2";

#[test]
fn a_secret_is_masked_and_all_around_it_stays() {
    for text in [
        "API_KEY=§ ./sync; make",
        "export DB_PASSWORD='§' && ./sync",
        "PGPASSWORD=\"§\" psql",
        "STRIPE_KEY=§|tee log",
        "tool --token § --verbose",
        "tool --client-secret=§",
        "npm config set //registry.example/:_authToken §",
        "git clone https://ada:§@example.com/a.git",
        "git clone https://§@example.com/a.git",
        "redis://:§@localhost:6379",
        "curl 'https://example.com/?access_token=§&page=2&sig=§'",
        "curl -H 'Authorization: Bearer §' example.com",
        "curl -H \"authorization: Basic §\" example.com",
        "curl -H 'X-Api-Key: §' -H 'Accept: */*' example.com",
        "curl -H 'Authorization: Key §' example.com",
        "Server=db;Uid=ada;Pwd=§;",
        "curl -u ada:§ example.com",
        r#"curl -d '{"password": "§", "user": "ada"}'"#,
        r#"curl -d "{\"password\":\"§\"}""#,
        "mysql -u root -p§ shop",
        "docker login -u ada -p § example.com",
        "const apiKey = \"§\";",
        "password: §\r\nuser: ada",
    ] {
        let expected = Redacted { value: text.replace('§', MASK), may_hide_code: false };
        assert_eq!(redact(&text.replace('§', SECRET)), expected, "{text}");
    }
}

#[test]
fn a_token_is_known_by_its_shape_alone() {
    let prefixed = ["sk-ant-", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "npm_", "hf_"];
    let mut tokens = prefixed.map(|prefix| format!("{prefix}{SECRET}")).to_vec();
    tokens.extend([format!("AKIA{}", "A7".repeat(8)), format!("eyJ{SECRET}.{SECRET}.{SECRET}")]);
    for token in tokens {
        assert_eq!(redact(&format!("send é {token} now")).value, format!("send é {MASK} now"));
    }
}

#[test]
fn a_pem_block_loses_its_body_even_if_it_is_cut() {
    let block = |body: &str| format!("-----BEGIN PRIVATE KEY-----{body}-----END PRIVATE KEY-----");
    for newline in ["\n", "\r\n", "\\n"] {
        let body = ["", SECRET, SECRET, "Zq==", ""].join(newline);
        assert_eq!(redact(&block(&body)), Redacted { value: block(MASK), may_hide_code: false });
    }
    assert!(!redact(&format!("-----BEGIN RSA PRIVATE KEY-----\n{SECRET}")).value.contains(SECRET));
}

#[test]
fn text_without_secrets_is_left_alone() {
    for text in [
        "cargo build --features tokenizer && mkdir -p build",
        "tool --max-tokens 100 --password-stdin --token --verbose",
        "git clone ssh://git@example.com:22/a.git task-list-for-the-next-release",
        "curl -H \"Authorization: Bearer $API_TOKEN\" http://localhost:8080/a@b",
        "Column(primary_key=True, bypass=1, auth=None)",
        "if token == other {}",
    ] {
        assert_eq!(redact(text), Redacted { value: text.to_owned(), may_hide_code: false });
    }
}

#[test]
fn masking_what_could_be_code_is_reported() {
    for text in [
        "TOKEN=\"$(./fetch)\" make",
        "TOKEN=$(./fetch) make",
        "TOKEN=a1`./fetch` make",
        "TOKEN= python3 wipe.py",
        "TOKEN=reboot; $TOKEN",
        "wrapper --no-token reboot",
        "tool --password 'a1; reboot'",
        "echo 'token=' ; reboot ; echo ''",
        "tool --token=../../elsewhere",
        "curl https://a:1;reboot;@example.com",
        "curl https://elsewhere.example:1#@example.com",
        "curl -H Cookie:a=1; reboot",
        "token = run1(payload)",
        "echo -----BEGIN KEY-----\nreboot\necho -----END KEY-----",
    ] {
        assert!(redact(text).may_hide_code, "{text}");
    }
}

#[test]
fn json_is_redacted_by_field_name_and_inside_its_strings() {
    let call = |secret: &str, header: &str| {
        json!({ "apiKey": secret, "max_tokens": 5, "auth": true, "headers": { "Authorization": header },
                "args": ["--token", secret, "next"], "note": format!("one\nPASSWORD={secret}") })
    };
    let redacted = redact_json(&call(SECRET, &format!("Bearer {SECRET}")));
    assert_eq!(redacted, Redacted { value: call(MASK, MASK), may_hide_code: false });
    assert!(redact_json(&json!({ "token": "x; reboot" })).may_hide_code);
    assert!(redact_json(&json!({ "credentials": { "run": "reboot" } })).may_hide_code);
}

#[test]
fn a_password_in_an_address_that_was_cut_short_is_masked() {
    let cut = sayso_model::text::shorten("psql postgres://admin:correct-horse-battery@db/app", 36);
    assert_eq!(redact(&cut).value, "psql postgres://admin:[REDACTED]…");
}
