//! "There is no `X`", said of a file or a symbol that has come since.

use super::{Finder, Kind, name, path, silent};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::project::definitions::Code;
use crate::store::Page;
use crate::text::{Cue, pattern};

pub static KIND: Kind = Kind {
    name: "absence",
    finders: &[Finder::Beside(find)],
    check_in_page: |checker, page, claim| Some(check(checker, page, claim).unwrap_or_else(silent)),
    is_anchor: |_| false,
    ..Kind::PLAIN
};

/// The value is the kind of the thing that is said to be missing.
fn find(page: &Page, claims: &[Claim]) -> Vec<Claim> {
    let things = claims
        .iter()
        .filter(|claim| (claim.is(&path::KIND) || claim.is(&name::KIND)) && claim.setting == Setting::Code);
    let read = |thing: &Claim| {
        let word = Word::at(page, thing.range.clone(), Setting::Code);
        let may_be =
            word.before().ends_with("no `") || pattern!(r"^` (?:does not|doesn|is not|has not)").is_match(word.after());
        let (before, after) = may_be.then(|| word.halves())?;
        let is_denied =
            (Cue::AbsentBefore.is_in(&before) && Cue::Unqualified.is_in(&after)) || Cue::AbsentAfter.is_in(&after);
        (is_denied && !Cue::Condition.is_in(&before))
            .then(|| word.claim(&KIND, &thing.key).saying(thing.kind.name).guessed(true))
    };
    things.filter_map(read).collect()
}

fn check(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (project, key) = (checker.project?, claim.key.as_str());
    let then = checker.then(page, claim.range.start)?;
    let (file, commit) = if claim.value == path::KIND.name {
        let file = project.starting_with(key).iter().find(|file| *file == key || key.ends_with('/'))?.as_str();
        let added = project.past().changes_to(file).find(|change| change.old.is_none())?;
        project.id_at(then, key.trim_end_matches('/')).is_none().then_some((file, added.commit))?
    } else {
        let [file] = checker.mentions.homes_of(key)[..] else { return None };
        let had_it = |path: &str| project.code_of(path, project.id_at(then, path)).is_some_and(|code| code.has(key));
        if checker.mentions.of(key).iter().take(50).any(|mention| had_it(&mention.path)) {
            return None;
        }
        let has_it = |code: &Code| code.has(key);
        (file, project.first_to(file, project.id_at(then, file).unwrap_or(then), has_it)?)
    };
    Some(Ruling::by(
        Verdict::Contradicted,
        commit,
        Proof::at(file).and_saying(format!("is said not to exist, but has come since: {file}")),
    ))
}
