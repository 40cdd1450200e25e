//! Finds and masks credentials.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use super::pattern;
use super::signs::{Sign, Signs};

pub const MASK: &str = "[masked]";

pub struct Secret {
    pub kind: &'static str,
    pub range: Range<usize>,
    /// A placeholder or a documented example: only `--strict` minds it.
    pub is_example: bool,
}

const PASSWORD: &str = "a password in a URL";
const ASSIGNED: &str = "a password";
const BEARER: &str = "a bearer token";
const PRIVATE_KEY: &str = "a private key";

/// A group in a pattern narrows what is masked.
const SHAPES: [Sign; 22] = [
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("a GitHub token", &["github_pat_"], r"github_pat_[A-Za-z0-9_]{40,}"),
    ("a GitLab token", &["glpat-"], r"glpat-[A-Za-z0-9_-]{20,}"),
    ("an Anthropic key", &["sk-ant-"], r"\bsk-ant-[A-Za-z0-9_-]{24,}"),
    ("an OpenAI key", &["sk-"], r"\bsk-(?:(?:proj|svcacct|admin|or-v1)-[A-Za-z0-9_-]{24,}|[A-Za-z0-9]{20,})"),
    ("an AWS access key", &["AKIA", "ASIA"], r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (
        "an AWS secret key",
        &["_access_key", "_ACCESS_KEY", " access key", " Access Key", "AccessKey"],
        r#"(?i-u:secret[_ ]?access[_ ]?key)["'`*]* *[=:][* ]*["'`]?([A-Za-z0-9/+]{40})"#,
    ),
    ("a Slack token", &["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{18,}"),
    ("a Slack webhook", &["hooks.slack.com/"], r"hooks\.slack\.com/services/(T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]{20,})"),
    (
        "a Google key",
        &["AIza", "GOCSPX-", "ya29."],
        r"AIza[A-Za-z0-9_-]{35}|GOCSPX-[A-Za-z0-9_-]{24,}|ya29\.[A-Za-z0-9_-]{40,}",
    ),
    ("a Stripe key", &["k_live_", "k_test_", "whsec_"], r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}"),
    ("a package registry token", &["npm_", "pypi-AgE"], r"\bnpm_[A-Za-z0-9]{36}|pypi-AgE[A-Za-z0-9_-]{50,}"),
    ("a Hugging Face token", &["hf_"], r"\bhf_[A-Za-z0-9]{34,}"),
    ("a SendGrid key", &["SG."], r"\bSG\.[A-Za-z0-9_-]{20,}\.[A-Za-z0-9_-]{40,}"),
    ("a Notion token", &["ntn_", "secret_"], r"\b(?:ntn|secret)_[A-Za-z0-9]{43,}"),
    (
        "a provider token",
        &["dop_v1_", "shpat_", "sbp_", "lin_api_", "gsk_", "xai-"],
        r"\b(?:dop_v1_|shpat_|sbp_|lin_api_|gsk_|xai-)[A-Za-z0-9]{32,}",
    ),
    ("a Telegram bot token", &[":AA"], r"[0-9]{8,10}:AA[A-Za-z0-9_-]{33}"),
    (
        PRIVATE_KEY,
        &["PRIVATE KEY"],
        concat!(
            r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----((?:(?:[ \t\r\n>]|\\n)*(?:(?:Proc-Type|DEK-Info",
            r"|Version|Comment): [^\n]*",
            r"|[A-Za-z0-9+/=]{16,}))*(?:[ \t\r\n>]*[A-Za-z0-9+/=]{1,15}[ \t\r\n>]*-----END)?)",
        ),
    ),
    ("a JSON web token", &["eyJ"], r"\beyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{20,}"),
    (BEARER, &["earer "], r"\b[Bb]earer +([A-Za-z0-9_.~+/=-]{20,})"),
    (
        ASSIGNED,
        &[
            "ass=",
            "ass:",
            "ass =",
            "ASS=",
            "ASS:",
            "ASS =",
            "assw",
            "ASSW",
            "assphr",
            "ASSPHR",
            "pwd",
            "Pwd",
            "PWD",
            "ontraseña",
            "enha",
            "de passe",
            "ароль",
            "密码",
            "密碼",
            "パスワード",
            "비밀번호",
            "비번",
        ],
        concat!(
            r"(?:^|[^A-Za-z])(?:(?i-u:pass(?:wor[dt]|wd|phrase)?|pwd|senha|mot de passe)",
            r"|[Cc]ontraseña|[Пп]ароль|密[码碼]|パスワード|비밀번호|비번)",
            r#"["'`*]* *[=:：][* ]*["'`]?([A-Za-z0-9!#%+^~@_*?=-]{8,64})(?:[^A-Za-z0-9.(/\[_-]|\.\s|\.?$)"#,
        ),
    ),
    (
        PASSWORD,
        &["://"],
        r#"[a-z0-9]://[^ \t\n/:?#`"'\[]*:((?:[0-9]*[^ \t\n/0-9`"'?#)][^ \t\n`"']{0,100})|[0-9]+)@[A-Za-z0-9\[$<{]"#,
    ),
];

static SIGNS: LazyLock<Signs> = LazyLock::new(|| Signs::new(&SHAPES));

/// A quick look. It gives the same answer for a text and for its JSON.
pub fn may_hold_one(text: &str) -> bool {
    SIGNS.may_match(text)
}

/// Every secret and look-alike, in order and without overlap.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    for (kind, pattern) in SIGNS.worth_trying(text) {
        for groups in pattern.captures_iter(text) {
            let Some(value) = groups.get(1).or(groups.get(0)) else { continue };
            let is_example = match kind {
                PASSWORD => is_example_password(
                    value.as_str(),
                    groups.get(0).map_or("", |all| all.as_str()),
                    &text[value.end()..],
                ),
                // The first part of a JSON web token only names its algorithm, and without a signature it opens nothing.
                BEARER
                    if pattern!(r"^eyJhbGci[A-Za-z0-9]{0,40}\.(?:\.\.|[^.]*\.[a-z]{0,12})$")
                        .is_match(value.as_str()) =>
                {
                    true
                }
                ASSIGNED | BEARER if !looks_random(value.as_str()) => continue,
                PRIVATE_KEY => value.len() < 32 || is_repetitive(value.as_str()),
                _ => is_example_token(value.as_str()),
            };
            found.push(Secret { kind, range: value.range(), is_example });
        }
    }
    found.sort_by_key(|secret| (secret.range.start, secret.is_example));
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
            earlier.is_example &= later.is_example;
        }
        overlaps
    });
    found
}

/// The secrets that are no examples.
pub fn real(text: &str) -> Vec<Secret> {
    find(text).into_iter().filter(|secret| !secret.is_example).collect()
}

fn is_repetitive(value: &str) -> bool {
    let tail: Vec<char> = value.trim().chars().rev().take(16).collect();
    tail.iter().collect::<std::collections::HashSet<_>>().len() <= 3
}

/// A name, a word with a number and a test's `Password123!` change their kind of character far less often.
fn looks_random(value: &str) -> bool {
    let kind = |byte: &u8| (byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit());
    let runs: Vec<&[u8]> = value.as_bytes().chunk_by(|one, other| kind(one) == kind(other)).collect();
    let numbers = runs.iter().filter(|run| run[0].is_ascii_digit()).count();
    let changes_often = if numbers > 1 { runs.len() * 3 >= value.len() } else { runs.len() * 5 > value.len() * 3 };
    numbers > 0 && changes_often && value.contains(char::is_alphabetic)
}

fn is_example_token(value: &str) -> bool {
    let lower = value.to_lowercase();
    let says_so =
        ["example", "xxxxxx", "your_", "your-", "yourkey", "yourtoken", "placeholder", "redacted", "changeme"];
    is_repetitive(value) || says_so.iter().any(|word| lower.contains(word))
}

fn is_example_password(password: &str, url: &str, after: &str) -> bool {
    let stands_for_one = pattern!(concat!(
        r"(?i)^(?:[$<{%\[(*.…]|x+$|(?:my|your|the|some|db)?[_-]?(?:pass(?:word|wd|wort)?|contraseña",
        r"|senha|motdepasse|пароль|密码|pwd?|secret|token|key",
        r"|pat)(?:[_-]?here|123)?$|changeme$|example|redacted)",
    ));
    let is_variable = password.contains('_') && password.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    // `postgres:postgres@localhost` is a development default that guards nothing.
    let is_near = after.starts_with("@localhost")
        || after.starts_with("@127.")
        || !after.split(['/', ':', ' ', '`']).next().unwrap_or("").contains('.');
    let is_default = is_near
        && (url.contains(&format!("//{}:", password.strip_suffix("123").unwrap_or(password)))
            || pattern!("^(?:(?:local|dev|test)[_-]?)+(?:pass(?:word)?|secret)?(?:123)?$").is_match(password));
    // In `ssh://git@host:path/repo@v2` the colon ends the host.
    let is_a_path = password.contains('/') && url.split(':').nth(1).is_some_and(|login| login.contains(['@', '.']));
    stands_for_one.is_match(password) || is_a_path || is_variable || is_default
}

/// The text with each real secret replaced. Lines keep their numbers.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_ranges(text, real(text).into_iter().map(|secret| secret.range))
}

/// `ranges` are in order; one that overlaps the last is passed over.
pub fn mask_ranges(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for range in ranges {
        let Some(before) = text.get(copied..range.start) else { continue };
        masked.push_str(before);
        let parts = text[range.clone()].split('\n').map(|part| if part.trim().is_empty() { part } else { MASK });
        masked.push_str(&parts.collect::<Vec<_>>().join("\n"));
        copied = range.end;
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

#[test]
fn every_shape_is_a_valid_pattern() {
    assert!(SHAPES.iter().all(|(_, _, source)| !super::compile(source).is_match("")));
}
