//! "There is no `X`", said of a file or a symbol that has come since.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::sentence::Around;
use crate::claims::word::Word;
use crate::git::Id;
use crate::project::{Mention, Name};
use crate::store::{Page, Statement};
use crate::text::{Cue, pattern};

const MOST_FILES: usize = 50;

pub fn find(statement: &Statement, claims: &[Claim]) -> Vec<Claim> {
    let read = |thing: &Claim| {
        let word = Word::at(statement.page, thing.range.clone(), Setting::Code);
        // The two signs are quicker to see than the cues.
        if !word.before().ends_with("no `") && !pattern!(r"^` (?:does not|doesn|is not|has not)").is_match(word.after())
        {
            return None;
        }
        let about = match &thing.about {
            About::Path(path) => About::NoPath(path.clone()),
            About::Name(name) => About::NoName(name.clone()),
            _ => return None,
        };
        let Around { before, after } = word.around();
        let is_denied =
            (Cue::AbsentBefore.is_in(&before) && Cue::Unqualified.is_in(&after)) || Cue::AbsentAfter.is_in(&after);
        (is_denied && !Cue::Condition.is_in(&before)).then(|| word.claim(about).guessed(true))
    };
    claims.iter().filter(|claim| claim.setting == Setting::Code).filter_map(read).collect()
}

pub fn check_path(checker: &Checker, page: &Page, claim: &Claim, path: &str) -> Option<Fact> {
    let project = checker.project?;
    let file = project.starting_with(path).iter().find(|file| *file == path || path.ends_with('/'))?;
    let added = project.history.changes_to(file).find(|change| change.old.is_none())?;
    let was_missing = project.id_at(checker.written_at(page, claim)?, path).is_none();
    was_missing.then(|| has_come(file, added.commit))
}

pub fn check_name(checker: &Checker, page: &Page, claim: &Claim, name: &Name) -> Option<Fact> {
    let project = checker.project?;
    let written = checker.written_at(page, claim)?;
    let [file] = checker.homes_of(name)[..] else { return None };
    let had_it = |mention: &Mention| project.code_at(written, &mention.path).is_some_and(|code| code.has(&name.text));
    if checker.mentions().of(name).iter().take(MOST_FILES).any(had_it) {
        return None;
    }
    // Where the file was not there yet, no version equals the commit's id, so all are searched.
    let earlier = project.id_at(written, file).unwrap_or(written);
    Some(has_come(file, project.first_to_differ(file, earlier, |code| code.has(&name.text))?))
}

fn has_come(file: &str, commit: Id) -> Fact {
    let proof = Proof::at(file).and_saying(format!("is said not to exist, but has come since: {file}"));
    Fact::proven_by(commit, Verdict::Contradicted, proof)
}
