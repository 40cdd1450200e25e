//! Commit messages. Their trailers make the log a database, and are a stored format.

use percent_encoding::percent_decode_str;

use crate::text::{self, forge, links, safe};

pub const ACTION: &str = "Memtriage-Action";
pub const NOTE: &str = "Memtriage-Note";
pub const RULE: &str = "Memtriage-Rule";
pub const SESSION: &str = "Memtriage-Session";
pub const REVIEW: &str = "Memtriage-Review";
/// The store's path in a code repository, which may hold several.
pub const STORE: &str = "Memtriage-Store";
/// The commit of the project that proves the finding.
pub const PROOF: &str = "Memtriage-Proof";
pub const PROPOSAL: &str = "Memtriage-Proposal";
/// `+path` or `-path`: a file that must be there, or missing, when the decision lands.
pub const ASSUMES: &str = "Memtriage-Assumes";
/// `<blob> <path>`: a note that was kept out of git for its secret, and that the decision puts away.
pub const WITHHELD: &str = "Memtriage-Withheld";
/// `<Unix time> <path>`: when a note was written that a snapshot commits later.
pub const WRITTEN: &str = "Memtriage-Written";
/// How many notes a snapshot deletes, where that is much of the store.
pub const DELETED: &str = "Memtriage-Deleted";
/// The commit that a code repository was at when a session was recorded.
pub const BASE: &str = "Memtriage-Base";

/// And the branch that it was on.
pub const BRANCH: &str = "Memtriage-Branch";
/// What `status`, `diff` and `drop` call a decision.
pub const NUMBER: &str = "Memtriage-Number";
/// One receipt of a judge's verdict, as JSON. It is checked again when the decision lands.
pub const RECEIPT: &str = "Memtriage-Receipt";
/// The commit that this one stands for, which had more than could be pushed.
pub const ORIGINAL: &str = "Memtriage-Original";

/// What a commit did. The lower-case names are stored in `Memtriage-Action`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Verb {
    #[default]
    Archive,
    Delete,
    Restore,
    Quarantine,
    Verify,
    Edit,
    Fix,
    Judge,
    Keep,
    Stamp,
    Promote,
    Demote,
    Graduate,
    Compact,
    Debt,
    Adopt,
    Snapshot,
    Merge,
    Undo,
}

impl Verb {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Default)]
pub struct Trailers(Vec<(String, String)>);

impl Trailers {
    pub fn doing(verb: Verb) -> Self {
        Self::default().with(ACTION, [verb.name()])
    }

    /// Reads the last paragraph only: no text from a note ever stands there.
    pub fn of(message: &str) -> Self {
        let last = message.trim_end().rsplit_once("\n\n").map_or("", |(_, last)| last);
        let pairs =
            last.lines().filter_map(|line| line.split_once(": ")).filter(|(key, _)| key.starts_with("Memtriage-"));
        Self(
            pairs
                .map(|(key, value)| (key.to_string(), percent_decode_str(value).decode_utf8_lossy().into_owned()))
                .collect(),
        )
    }

    pub fn with(mut self, key: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.0.extend(values.into_iter().map(|value| (key.to_string(), value.to_string())));
        self
    }

    /// Only those whose key and value pass the test.
    pub fn keeping(mut self, is_kept: impl Fn(&str, &str) -> bool) -> Self {
        self.0.retain(|(key, value)| is_kept(key, value));
        self
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn all<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn get<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        self.all(key).next()
    }

    /// Each file that must be there (true), or missing, when the decision lands.
    pub fn assumptions(&self) -> impl Iterator<Item = (&str, bool)> {
        self.all(ASSUMES).filter_map(|value| value.split_at_checked(1)).map(|(sign, path)| (path, sign == "+"))
    }

    pub fn is(&self, verb: Verb) -> bool {
        self.get(ACTION) == Some(&verb.name())
    }

    /// A whole message. Each line of the body is kept to one line, so none can start a trailer or a patch.
    pub fn message(&self, subject: &str, body: &[String]) -> String {
        let one_line = |text: &str, most: usize| forge::disarm(&safe::line(&text::shorten(text, most)));
        let line = |text: &String| match one_line(text, 400) {
            line if line.starts_with(['#', '-']) || line.starts_with("Memtriage-") => format!(" {line}\n"),
            line => format!("{line}\n"),
        };
        let body: String = body.iter().filter(|text| !text.trim().is_empty()).map(line).collect();
        let gap = if body.is_empty() { "" } else { "\n" };
        format!("{}\n\n{body}{gap}{}", one_line(subject, 200), self.lines())
    }

    /// A message of ours, with these trailers in place of its own.
    pub fn replacing_those_of(&self, message: &str) -> String {
        let text = message.trim_end().rsplit_once("\n\n").map_or(message, |(text, _)| text);
        format!("{}\n\n{}", text::secrets::mask(text), self.lines())
    }

    fn lines(&self) -> String {
        let line = |(key, value): &(String, String)| {
            let value = text::secrets::mask(value);
            // A forge reads the trailers too.
            let reserved = if forge::disarm(&value) == value { "%" } else { "%#[]@:*!- " };
            format!("{key}: {}\n", links::encode(&value, reserved))
        };
        self.0.iter().map(line).collect()
    }
}

/// The commits that a message says it reverts, in git's words.
pub fn reverted_by(message: &str) -> impl Iterator<Item = crate::git::Id> {
    let rests = message.lines().filter_map(|line| line.strip_prefix("This reverts commit "));
    let ids = rests.filter_map(|rest| rest.split(|character: char| !character.is_ascii_hexdigit()).next());
    ids.filter(|id| id.len() >= 40).filter_map(|id| crate::git::parse_id(id).ok())
}
