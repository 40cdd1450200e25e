//! Secrets that are known by their shape alone: providers' tokens, private keys and bearer tokens.

use std::sync::LazyLock;

use super::{Secret, value};
use crate::text::pattern;
use crate::text::signs::{Sign, Signs};

const BEARER: &str = "a bearer token";
const PRIVATE_KEY: &str = "a private key";

/// A group in a pattern narrows what is masked.
const SHAPES: [Sign; 20] = [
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
];

pub(super) static SIGNS: LazyLock<Signs> = LazyLock::new(|| Signs::new(&SHAPES));

pub(super) fn find(text: &str, found: &mut Vec<Secret>) {
    // The first part of a JSON web token only names its algorithm, and without a signature it opens nothing.
    let is_unsigned = |token| pattern!(r"^eyJhbGci[A-Za-z0-9]{0,40}\.(?:\.\.|[^.]*\.[a-z]{0,12})$").is_match(token);
    for (kind, pattern) in SIGNS.worth_trying(text) {
        for token in pattern.captures_iter(text).filter_map(|groups| groups.get(1).or(groups.get(0))) {
            let is_example = match kind {
                BEARER if is_unsigned(token.as_str()) => true,
                BEARER if !value::is_random(token.as_str()) => continue,
                PRIVATE_KEY => token.len() < 32 || value::is_repetitive(token.as_str()),
                _ => value::is_example_token(token.as_str()),
            };
            found.push(Secret { kind, range: token.range(), is_example });
        }
    }
}

#[test]
fn every_shape_is_a_valid_pattern() {
    assert!(SHAPES.iter().all(|(_, _, source)| !crate::text::compile(source).is_match("")));
}
