//! Things that live outside the working tree: URLs, refs, skills, repositories and tickets.

use super::{Claim, Kind, Setting, Word};

const FORGES: [&str; 4] = ["github.com/", "gitlab.com/", "codeberg.org/", "bitbucket.org/"];

pub(super) fn read(text: &str, word: Word) -> Option<Claim> {
    if let Some(claim) = url(word) {
        return Some(claim);
    }
    if word.setting == Setting::Fence || word.text.is_empty() {
        return None;
    }
    let is_name = word.setting == Setting::Code
        && word.text.starts_with(char::is_alphanumeric)
        && word.text.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    let named = is_name.then(|| by_its_neighbour(text, word)).flatten();
    named.or_else(|| by_its_shape(word))
}

fn url(word: Word) -> Option<Claim> {
    if !word.text.contains('/') {
        return None;
    }
    let scheme = || word.text.find("https://").or_else(|| word.text.find("http://"));
    let Some(start) = word.text.contains(':').then(scheme).flatten() else {
        let rest = FORGES.iter().find_map(|forge| word.text.strip_prefix(forge))?;
        return (rest.matches('/').count() == 1)
            .then(|| word.claim(Kind::Repository, &format!("https://{}", word.text)));
    };
    let address = word.text[start..].split(['<', '>', ']']).next()?;
    let address = word.narrowed(address).trimmed();
    let is_repository = address.text.ends_with(".git");
    Some(address.claim(if is_repository { Kind::Repository } else { Kind::Url }, address.text))
}

/// "branch `x`", "the `x` skill".
fn by_its_neighbour(text: &str, word: Word) -> Option<Claim> {
    if crate::text::paths::extension(word.text).is_some_and(|extension| extension.starts_with(char::is_alphabetic)) {
        return None;
    }
    let before =
        text[..word.start].strip_suffix('`')?.trim_end_matches([' ', ':', '*']).rsplit([' ', '\n', '(', '*']).next();
    let after = text[word.start + word.text.len()..]
        .strip_prefix('`')?
        .trim_start_matches(' ')
        .split([' ', '\n', '.', ',', ')', ';'])
        .next();
    [before, after].into_iter().flatten().find_map(|neighbour| match neighbour.to_ascii_lowercase().as_str() {
        "branch" if !word.text.contains(char::is_uppercase) || word.text.contains('/') => {
            Some(word.claim(Kind::Branch, word.text))
        }
        "tag" | "tagged" if word.text.contains(|character: char| character.is_ascii_digit()) => {
            Some(word.claim(Kind::Tag, word.text))
        }
        "skill" | "subagent" | "agent" if !word.text.contains('/') => Some(word.claim(Kind::Skill, word.text)),
        "repo" | "repository" if word.text.split('/').filter(|part| !part.is_empty()).count() == 2 => {
            Some(word.claim(Kind::Repository, &format!("https://github.com/{}", word.text)))
        }
        _ => None,
    })
}

fn by_its_shape(word: Word) -> Option<Claim> {
    let text = word.text;
    let all = |text: &str, test: fn(&u8) -> bool| !text.is_empty() && text.bytes().all(|byte| test(&byte));
    let is_hash = (7..=40).contains(&text.len()) && all(text, |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    if is_hash && !all(text, u8::is_ascii_digit) && !all(text, u8::is_ascii_alphabetic) {
        return Some(word.claim(Kind::Commit, text).guessed(word.setting == Setting::Prose));
    }
    if text.starts_with("origin/") || text.starts_with("upstream/") {
        return Some(word.claim(Kind::Branch, text).guessed(true));
    }
    if let Some(command) =
        text.strip_prefix('/').filter(|name| all(name, |byte| byte.is_ascii_lowercase() || b"-_:".contains(byte)))
    {
        return Some(word.claim(Kind::Skill, command).guessed(word.setting == Setting::Prose));
    }
    let is_key = text.split_once('-').is_some_and(|(board, number)| {
        board.len() > 1 && all(board, u8::is_ascii_uppercase) && all(number, u8::is_ascii_digit)
    });
    let is_standard = || ["UTF-", "SHA-", "ISO-", "RFC-", "AES-", "GPT-"].iter().any(|prefix| text.starts_with(prefix));
    let is_handle = text
        .strip_prefix(['#', '@'])
        .is_some_and(|name| all(name, |byte| byte.is_ascii_alphanumeric() || *byte == b'-'));
    let is_channel = (9..=11).contains(&text.len())
        && text.starts_with("C0")
        && all(text, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    ((is_key && !is_standard()) || (is_handle && word.setting == Setting::Prose) || is_channel)
        .then(|| word.claim(Kind::Ticket, text))
}
