//! Which of a project's files are its own code.

use crate::text::{FileKind, Role, paths, pattern};

/// Larger files are generated, and say nothing of what the project defines.
pub const MOST_SOURCE_BYTES: usize = 2 << 20;

/// Prose, logs, locks and what a build leaves may name what is gone, so they keep nothing alive.
pub fn is_source(path: &str) -> bool {
    let name = paths::name(path);
    let is_agents = (name.starts_with('.') && name.ends_with("rules"))
        || (name.starts_with("settings.") && path.contains(".claude/"));
    !matches!(FileKind::of(path).role, Role::Prose | Role::Output | Role::Media)
        && !is_plain_document(path)
        && !is_agents
        && !path.contains(crate::store::RECORDS)
        && !is_installed(path)
}

/// `CHANGELOG`, or `docs/setup.txt`.
fn is_plain_document(path: &str) -> bool {
    let is_called = |name: &&str| paths::stem(path).eq_ignore_ascii_case(name);
    matches!(paths::extension(path), None | Some("txt"))
        && (["changelog", "changes", "history", "news", "release-notes"].iter().any(is_called)
            || path.split('/').any(|part| ["doc", "docs"].contains(&part)))
}

/// Other people's packages, committed by mistake or for convenience.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| ["node_modules", "site-packages", "bower_components"].contains(&part))
}

pub fn is_test(path: &str) -> bool {
    pattern!(r"(?:^|[/._-])(?:[Tt]ests?|specs?|fixtures|testdata|mocks?)[/._-]|[a-z]Tests?\.").is_match(path)
}

/// Data that a test reads, such as a sample project.
pub fn is_fixture(path: &str) -> bool {
    path.split('/')
        .any(|part| ["fixtures", "fixture", "testdata", "test-data", "templates"].contains(&part.trim_matches('_')))
}

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(8000)].contains(&0)
}
