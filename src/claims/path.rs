//! Paths, with the line or the function that may follow one.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::{Claim, Kind, Setting, Word, name};
use crate::text::paths;

/// Extensions that make a bare word a file's name and not `object.method`.
const EXTENSIONS: &str = "astro bash bat c cc cfg cjs clj conf cpp cs csproj css csv dart env erb ex exs fish gd go \
    gradle graphql h hbs hpp hs htm html ini ipynb java jl js json jsonc jsonl jsx kt kts less lock lua md mdx \
    mjs mk ml mod mts nix php pl png prisma proto ps1 py pyi rb ron rs rst sass scala scss service sh sln sql \
    svelte svg swift tf toml ts tsv tsx txt vue wgsl xml yaml yml zig zsh";

/// Each has "file" in it, which [`read`] looks for first.
pub(super) const WITHOUT_EXTENSION: [&str; 8] =
    ["Makefile", "Dockerfile", "Justfile", "justfile", "Gemfile", "Procfile", "Rakefile", "Jenkinsfile"];

fn has_known_extension(path: &str) -> bool {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| EXTENSIONS.split(' ').collect());
    paths::extension(path).is_some_and(|extension| KNOWN.contains(extension))
}

/// Returns whether the word is a path, and so no other kind of name.
pub(super) fn read(word: Word, claims: &mut Vec<Claim>) -> bool {
    let is_marked = word.text.bytes().any(|byte| matches!(byte, b'.' | b'/' | b'\\'));
    if !is_marked && !word.text.contains("file") {
        return false;
    }
    // `[a](b)` and `f(a/b.c)` hold a path; `app/(shop)/[id].tsx` is one.
    let opens = word.text.match_indices('(').find(|(at, _)| *at > 0 && !word.text[..*at].ends_with('/'));
    if let Some((at, _)) =
        opens.filter(|(at, _)| !word.text[..*at].contains(':') && !word.text[*at..].starts_with("()"))
    {
        let inner = word.narrowed(&word.text[at + 1..]).trimmed();
        let outer = read(word.narrowed(&word.text[..at]).trimmed(), claims);
        read(inner, claims);
        return outer;
    }
    let after_drive = if paths::is_absolute(word.text) && word.text.get(1..2) == Some(":") { 2 } else { 0 };
    let end = word.text[after_drive..].find([':', '#']).map_or(word.text.len(), |at| at + after_drive);
    let (spelled, suffix) = word.text.split_at(end);
    let key = paths::with_forward_slashes(spelled);
    let is_dotfile = key.starts_with('.') && key[1..].starts_with(|first: char| first.is_ascii_lowercase());
    let is_file = has_known_extension(&key) || WITHOUT_EXTENSION.contains(&paths::name(&key));
    let is_template = key.bytes().any(|byte| matches!(byte, b'<' | b'>' | b'{' | b'}' | b'$' | b'%'))
        || key.as_bytes().windows(3).any(|three| three == b"..." || three == "…".as_bytes());
    let may_be_path = key.contains('/')
        || is_file
        || is_dotfile
        || (word.setting == Setting::Code && paths::extension(&key).is_some());
    if !may_be_path
        || !key.contains(char::is_alphabetic)
        || key.starts_with(['-', '@'])
        || key.as_bytes().windows(2).any(|two| two == b"//")
        || key.ends_with(')')
    {
        return false;
    }
    if is_template {
        let variables = word.text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        variables
            .filter(|_| word.setting == Setting::Code)
            .for_each(|variable| name::read(word.narrowed(variable), claims));
        return key.contains('/') || is_file;
    }
    let is_plain = key.ends_with('/')
        || key.starts_with("~/")
        || (is_file && (key.contains('/') || word.setting != Setting::Prose));
    let is_guess = !is_plain || (word.setting == Setting::Prose && !is_file && !key.starts_with('~'));
    claims.push(word.narrowed(spelled).claim(Kind::Path, &key).guessed(is_guess));
    let place = suffix.trim_start_matches([':', '#', 'L', '~']);
    let digits = place.split(|character: char| !character.is_ascii_digit()).next().unwrap_or_default();
    match digits.parse() {
        Ok(line) => claims.push(word.claim(Kind::Line(line), &key).guessed(is_guess)),
        Err(_) if suffix.starts_with(':') && word.setting != Setting::Fence => {
            name::read(word.narrowed(suffix.trim_start_matches(':')), claims)
        }
        Err(_) => {}
    }
    is_file || key.contains('/')
}

/// A whole code span such as `docs/User Guide.md`.
pub(super) fn with_spaces(span: Word) -> Option<Claim> {
    let is_one = span.text.contains(' ')
        && span.text.len() < 200
        && has_known_extension(span.text)
        && !span.text.contains(['\n', '*', '=']);
    is_one.then(|| span.claim(Kind::Path, &span.text.replace('\\', "/")).guessed(true))
}
