//! Relative paths with forward slashes, as git and Markdown spell them.

use unicode_normalization::UnicodeNormalization;

/// As `rsplit_once`, whose searcher shows in profiles on texts as short as paths.
fn cut_at_last(text: &str, mark: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == mark)?;
    Some((&text[..at], &text[at + 1..]))
}

pub fn name(path: &str) -> &str {
    cut_at_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn folder(path: &str) -> &str {
    cut_at_last(path, b'/').map_or("", |(folder, _)| folder)
}

pub fn extension(path: &str) -> Option<&str> {
    cut_at_last(name(path), b'.').filter(|(stem, _)| !stem.is_empty()).map(|(_, extension)| extension)
}

pub fn without_extension(path: &str) -> &str {
    extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}

pub fn stem(path: &str) -> &str {
    without_extension(name(path))
}

pub fn is_markdown(path: &str) -> bool {
    extension(path).is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

pub fn join(folder: &str, path: &str) -> String {
    [folder, if folder.is_empty() || path.is_empty() { "" } else { "/" }, path].concat()
}

/// `path` below `folder`; every path is below the empty folder.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Whether `path` is `place` itself, or below it.
pub fn is_within(path: &str, place: &str) -> bool {
    path == place || below(path, place).is_some()
}

/// The folders above a path, innermost first.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end])
}

/// Whether `tail` is the whole path or its last components.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// A path as Windows or escaped Markdown spells it, in git's spelling.
pub fn with_forward_slashes(spelled: &str) -> String {
    if spelled.contains('\\') { spelled.replace("\\_", "_").replace('\\', "/") } else { spelled.to_string() }
}

/// Without `.` and `..`; `None` if the path climbs out of its root.
pub fn normalize(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\', '~']) || matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// Whether a write to this path stays below its root, and out of git's own folder.
pub fn stays_inside(path: &str) -> bool {
    let forbidden = |part: &str| {
        let bare = part.trim_end_matches(['.', ' ']);
        part == ".." || bare.eq_ignore_ascii_case(".git") || bare.eq_ignore_ascii_case("git~1")
    };
    let anchored = path.starts_with("~/") || (is_absolute(path) && !path.starts_with('~')) || path == "~";
    !anchored && !path.split(['/', '\\']).any(forbidden) && normalize(path).is_some_and(|rest| !rest.is_empty())
}

/// How a file in `folder` spells a link to `path`.
pub fn from_folder(folder: &str, path: &str) -> String {
    match below(path, folder) {
        Some(rest) => rest.to_string(),
        None => format!("../{}", from_folder(self::folder(folder), path)),
    }
}

/// One spelling for names that macOS and Windows treat as the same file.
pub fn fold(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { path.nfc().flat_map(char::to_lowercase).collect() }
}

/// One spelling for the ways that people write a note's name.
pub fn loosely(name: &str) -> String {
    fold(name).replace(['_', ' '], "-")
}
