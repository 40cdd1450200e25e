//! "We use React 18": a version, said of the present.

use super::{Claim, Kind, Setting};
use crate::store::Page;
use crate::text::{pattern, words};

/// Words that make the rest of a sentence a condition, or someone else's.
const NOT_OURS_NOW: &str =
    "if once when unless until after before whether suppose their separate other another vendor upstream old legacy";

const CUES: [&str; 8] = ["use ", "uses ", "using ", " on ", " with ", "pinned ", "runs ", "run "];

pub(super) fn read(note: &Page) -> Vec<Claim> {
    let (body, bytes) = (note.body(), note.body().as_bytes());
    // Without a branch, so that it runs on vector instructions.
    let has_number = bytes.iter().zip(bytes.get(1..).unwrap_or_default()).fold(false, |found, (&before, byte)| {
        found | (byte.is_ascii_digit() & ((before == b' ') | (before == b'v') | (before == b'@')))
    });
    if !has_number || !CUES.iter().any(|cue| body.contains(cue)) {
        return Vec::new();
    }
    let statement = pattern!(concat!(
        r"(?i-u:\b(?:we|project|app|repo|codebase|frontend|backend|site|service|it)(?: currently| now| still)?",
        r"(?: uses?| runs?(?: on)?|(?: is| are|'re)(?: currently| now| still)? (?:using|on|built (?:on",
        r"|with)|pinned (?:to|on))))",
        r" [*`]*(([A-Za-z@][A-Za-z0-9_./-]*)[*`]*[ @]v?([0-9]+(?:\.[0-9]+)*))(\+| or | and (?:up|later|above))?",
    ));
    let is_ours_now = |groups: &regex::Captures| {
        let before = &body[..groups.get_match().start()];
        let sentence =
            before.rsplit_once(". ").map_or(before, |(_, last)| last).rsplit('\n').next().unwrap_or_default();
        !sentence.trim_end().replace('’', "'").ends_with("'s")
            && !words::all(sentence).iter().any(|word| NOT_OURS_NOW.split(' ').any(|cue| cue == word))
    };
    let found = statement
        .captures_iter(body)
        .filter(|groups| groups.get(4).is_none() && is_ours_now(groups))
        .filter_map(|groups| {
            let range = groups.get(1)?.range();
            Some(Claim {
                kind: Kind::Version(groups.get(3)?.as_str().to_string()),
                key: groups.get(2)?.as_str().to_lowercase(),
                range: note.body_start + range.start..note.body_start + range.end,
                setting: Setting::Prose,
                is_guess: false,
            })
        });
    found.collect()
}
