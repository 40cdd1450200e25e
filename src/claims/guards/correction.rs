//! Guards for a claim that is false, where its successor must not simply take its place.

use super::case::Case;
use crate::claims::claim::About;
use crate::claims::fact::Verdict;
use crate::text::{Cue, paths, pattern};

/// A line, a member or a size hangs on a file, and a folder has none. A list of bare file names reads badly with a
/// folder's path in it, and may be about what was to be split.
pub(super) fn needs_a_file(case: &Case) -> bool {
    if case.claim.path().is_none() || !case.fact.has_become_folder() {
        return false;
    }
    let rest_of_line = case.page.text[case.claim.range.end..].split('\n').next().unwrap_or_default();
    !case.checked.text.contains('/') || pattern!(r"^[:#][^ ]|^[^.]{0,40}(?:[0-9]|\bfile\b)").is_match(rest_of_line)
}

/// `hooks/` was found as `web/hooks`.
pub(super) fn may_mean_any_folder(case: &Case) -> bool {
    let is_one_word =
        case.claim.path().and_then(|path| path.strip_suffix('/')).is_some_and(|folder| !folder.contains('/'));
    is_one_word && case.fact.verdict == Verdict::Moved && case.fact.path().is_some_and(|old| old.contains('/'))
}

/// To point at the new place would send the agent to what the project has given up.
pub(super) fn was_put_away(case: &Case) -> bool {
    let is_put_away =
        |path: &str| pattern!(r"(?i-u)(?:^|/)[._]?(?:archived?|deprecated|legacy|obsolete|attic|old)/").is_match(path);
    case.fact.moved_to().is_some_and(is_put_away) && !case.fact.path().is_some_and(is_put_away)
}

/// A page that has both the old name and the new one may be about the change, and a correction would spoil it.
pub(super) fn tells_of_move(case: &Case) -> bool {
    let Some(new) = case.fact.moved_to() else { return false };
    let is_new_name = |other: &&str| paths::ends_with(new, other.trim_start_matches("./").trim_end_matches('/'));
    paths::name(new) != paths::name(case.checked.text.trim_end_matches('/'))
        && case.page.text.split('`').skip(1).step_by(2).any(|code| is_new_name(&code) && is_spelled_alike(case, code))
}

/// A path has become a path, or a bare name a bare name.
fn is_spelled_alike(case: &Case, new: &str) -> bool {
    !new.is_empty() && (new.contains('/') || !case.checked.text.contains('/'))
}

/// "Pinned at 2.1 because later versions leak" would give its reason to the new number.
pub(super) fn gives_reason_for_number(case: &Case) -> bool {
    matches!(case.claim.about, About::Version(_) | About::Value(_)) && Cue::Because.is_in(&case.around().after)
}
