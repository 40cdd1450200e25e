//! A branch, a tag or a commit. A missing one may live elsewhere, so it is a hint at most.

use std::time::Duration;

use super::{Check, Finder, Kind, take};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::git::Id;
use crate::project::Project;
use crate::text::paths;

pub static KIND: Kind = Kind {
    name: "branch",
    labels: &[TAG, COMMIT],
    finders: &[Finder::Word(|word, claims| take(find(word), claims))],
    check: Check::Each(check),
    is_anchor: |checked| checked.stands() && checked.claim.label != COMMIT,
    ..Kind::PLAIN
};

const TAG: &str = "tag";
const COMMIT: &str = "commit";
const PATIENCE: Duration = Duration::from_secs(10);

fn find(word: Word) -> Option<Claim> {
    let (text, claim) = (word.text, || word.claim(&KIND, word.text));
    let has_digit = text.contains(|character: char| character.is_ascii_digit());
    let is_hash = (7..=40).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    if word.setting == Setting::Fence {
        None
    } else if (!text.contains(char::is_uppercase) || text.contains('/')) && word.is_called(&["branch"]) {
        Some(claim())
    } else if has_digit && word.is_called(&["tag", "tagged"]) {
        Some(claim().labelled(TAG))
    } else if is_hash && has_digit && text.contains(char::is_alphabetic) {
        Some(claim().labelled(COMMIT).guessed(word.setting == Setting::Prose))
    } else {
        (text.starts_with("origin/") || text.starts_with("upstream/")).then(|| claim().guessed(true))
    }
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    let Some(project) = checker.project else { return Ruling::unverifiable("cannot be checked cheaply") };
    let Some(repo) = &project.repo else { return Ruling::unverifiable("the project is not under git") };
    let name = claim.key.as_str();
    let folders: &[&str] = match claim.label {
        COMMIT if repo.resolve(name).is_some() => return Ruling::holds("is a commit of the project"),
        COMMIT => return Ruling::unverifiable("is not a commit of this clone"),
        TAG => &["refs/tags/"],
        _ => &["refs/heads/", "refs/remotes/"],
    };
    let Ok(names) = folders.iter().map(|folder| repo.refs_under(folder)).collect::<Result<Vec<_>, _>>() else {
        return Ruling::unverifiable("the project's refs cannot be read");
    };
    if let Some(found) = names.iter().flatten().find(|found| paths::ends_with(found, name)) {
        return Ruling::holds(format!("is {found}"));
    }
    if checker.store.place.settings.online && repo.some_remote_has(name, PATIENCE).is_ok_and(|has| has) {
        return Ruling::holds("is on a remote");
    }
    let Some(merge) = merge_of(project, name) else { return Ruling::doubtful("is not in this clone") };
    let proof = Proof::saying("was merged, and is no longer in this clone");
    Ruling { is_doubtful: true, ..Ruling::by(Verdict::Unverifiable, merge, proof) }
}

/// The commit that merged a branch, and not one that merged into it.
pub(super) fn merge_of(project: &Project, branch: &str) -> Option<Id> {
    let is_source = |subject: &str| {
        let source = subject.strip_prefix("Merge").and_then(|rest| rest.split(" into ").next());
        let source = source.filter(|source| !source.contains(" of "));
        source.is_some_and(|source| source.split([' ', '\'']).skip(1).any(|word| paths::ends_with(word, branch)))
    };
    let is_trunk = ["main", "master", "develop", "dev", "trunk"].contains(&paths::name(branch));
    project.history().iter().find(|commit| !is_trunk && is_source(&commit.subject)).map(|commit| commit.id)
}
