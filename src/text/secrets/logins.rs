//! A password in a URL, or in the arguments of a command.

use std::sync::LazyLock;

use super::{Secret, value};
use crate::text::signs::{Sign, Signs};
use crate::text::{self, pattern};

const IN_URL: &str = "a password in a URL";
const IN_COMMAND: &str = "a password in a command";
const BASIC: &str = "a password in a header";

const FORMS: [Sign; 6] = [
    (
        IN_URL,
        &["://"],
        concat!(
            r#"[a-z0-9]://(?<user>[^ \t\n/:?#`"'\[]*):"#,
            r#"(?<password>[0-9]*[^ \t\n/0-9`"'?#)][^ \t\n`"']{0,100}|[0-9]+)@(?<host>[A-Za-z0-9\[$<{][^ \t\n/:`"')]*)"#,
        ),
    ),
    (
        IN_COMMAND,
        &["curl ", "http ", "xh "],
        concat!(
            r#"\b(?:curl|http|xh) (?:(?:[^\n]|\\\n){0,400}? )?(?:-[A-Za-z]*[uU] ?|-a |--(?:user|proxy-user|auth)[ =])"#,
            r#"["']?(?<user>[^ \t\n:"'`]*):(?<password>[^ \t\n"'`]+)"#,
        ),
    ),
    (
        IN_COMMAND,
        &["mysql", "mariadb"],
        r#"\b(?:mysql|mariadb)[a-z-]* (?:[^\n|;]{0,200} )?-p["']?(?<password>[^ \t\n"'`]+)"#,
    ),
    (
        IN_COMMAND,
        &["sshpass", " login ", "mongo", "redis-cli", "sqlcmd"],
        concat!(
            r"\b(?:sshpass -p ?|(?:[a-z]+ login|mongo(?:sh|dump|restore)?) (?:[^\n|;`]{0,200} )?-p ",
            r#"|redis-cli (?:[^\n|;`]{0,200} )?-a |sqlcmd (?:[^\n|;`]{0,200} )?-P )["']?(?<password>[^ \t\n"'`]+)"#,
        ),
    ),
    (
        IN_COMMAND,
        &["IDENTIFIED", "identified", "PASSWORD '", "with password '"],
        r"(?:(?i-u:identified (?:with [a-z0-9_]+ )?by|with password)|PASSWORD) '(?<password>[^ \n']+)'",
    ),
    (BASIC, &["Basic "], r#"(?i-u:authorization)["']?[:,] *["']?Basic (?<password>[A-Za-z0-9+/]{12,}={0,2})"#),
];

pub(super) static SIGNS: LazyLock<Signs> = LazyLock::new(|| Signs::new(&FORMS));

pub(super) fn find(text: &str, found: &mut Vec<Secret>) {
    for (kind, pattern) in SIGNS.worth_trying(text) {
        for groups in pattern.captures_iter(text) {
            let Some(password) = groups.name("password") else { continue };
            let user = groups.name("user").map_or("", |user| user.as_str());
            let is_example = match groups.name("host") {
                Some(host) => is_a_path(user, password.as_str()) || !guards(user, password.as_str(), host.as_str()),
                None if kind == BASIC => !value::is_random(password.as_str()),
                None => !guards(user, password.as_str(), host_on(&text[text::line_around(text, password.start())])),
            };
            // A command with a variable or a placeholder is the right way to write one, even under `--strict`.
            if kind == IN_URL || !is_example {
                found.push(Secret { kind, range: password.range(), is_example });
            }
        }
    }
}

/// In `ssh://git@host:path/repo@v2` the colon ends the host.
fn is_a_path(user: &str, password: &str) -> bool {
    password.contains('/') && user.contains(['@', '.'])
}

fn host_on(line: &str) -> &str {
    let named = pattern!(r"(?:://|@|-h ?|--host[ =])([A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)").captures(line);
    named.and_then(|groups| groups.get(1)).map_or("", |host| host.as_str())
}

/// Whether a password opens something. A weak one does only on a real host: `postgres:postgres@localhost` does not.
fn guards(user: &str, password: &str, host: &str) -> bool {
    let is_only_a_label = pattern!(concat!(
        r"^(?:(?i-u:(?:api[_-]?)?(?:token|key)|pat|x-oauth-basic|motdepasse|senha)|contraseña|пароль|密码",
        r"|PASS(?:WORD|WD)?|PWD?|SECRET|[*.-].{0,2})$",
    ));
    if value::is_placeholder(password) || is_only_a_label.is_match(password) {
        return false;
    }
    let names_itself = pattern!("^(?:[a-z]+[_-])+password$").is_match(password);
    let is_weak = names_itself || value::is_stock(password) || password.strip_suffix("123").unwrap_or(password) == user;
    let is_anyone = value::is_placeholder(user)
        || pattern!(r"(?i-u)^(?:my|db|the)?[_-]?(?:user(?:name)?|login|name)$").is_match(user);
    !is_weak || (is_real(host) && !is_anyone)
}

fn is_real(host: &str) -> bool {
    let stands_for_one = pattern!(concat!(
        r"(?i-u)^(?:localhost|127\.|0\.0\.0\.0|host\.|[$<{])|\.(?:localhost|test|invalid)$",
        r"|example|your|xxx|\b(?:my)?(?:host(?:name)?|server|domain)\.[a-z]+$",
    ));
    host.trim_end_matches('.').contains('.') && !stands_for_one.is_match(host)
}
