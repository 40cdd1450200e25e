//! A branch, a tag or a commit. A missing one may live elsewhere, so it is a hint at most.

use std::time::Duration;

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::error::OrLog;
use crate::git::Id;
use crate::project::Project;
use crate::text::paths;

pub const BRANCHES: &[&str] = &["refs/heads/", "refs/remotes/"];
pub const TAGS: &[&str] = &["refs/tags/"];

const PATIENCE: Duration = Duration::from_secs(10);

pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    let text = word.text;
    let has_digit = text.contains(|character: char| character.is_ascii_digit());
    let is_hash =
        matches!(text.len(), 7..=40 | 64) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    let claim = if word.setting == Setting::Fence {
        return false;
    } else if (!text.contains(char::is_uppercase) || text.contains('/')) && word.is_called(&["branch"]) {
        word.claim(About::Branch(text.to_string()))
    } else if has_digit && word.is_called(&["tag", "tagged"]) {
        word.claim(About::Tag(text.to_string()))
    } else if is_hash && has_digit && text.contains(char::is_alphabetic) {
        word.claim(About::Commit(text.to_string())).guessed(word.setting == Setting::Prose)
    } else if text.starts_with("origin/") || text.starts_with("upstream/") {
        word.claim(About::Branch(text.to_string())).guessed(true)
    } else {
        return false;
    };
    claims.push(claim);
    true
}

pub fn check_commit(project: &Project, id: &str) -> Option<Fact> {
    Some(match project.repo()?.resolve(id) {
        Some(_) => Fact::holds("is a commit of the project"),
        None => Fact::unverifiable("is not a commit of this clone"),
    })
}

/// `folders` are where git keeps such refs.
pub fn check(checker: &Checker, claim: &Claim, name: &str, folders: &[&str]) -> Option<Fact> {
    let project = checker.project?;
    let repo = project.repo()?;
    Some(checker.once(claim, || {
        for folder in folders {
            let Some(refs) = repo.refs_under(folder).or_log() else {
                return Fact::unverifiable("the project's refs cannot be read");
            };
            if let Some(found) = refs.iter().find(|found| paths::ends_with(found, name)) {
                return Fact::holds(format!("is {found}"));
            }
        }
        if checker.store.place.settings.online && repo.some_remote_has(name, PATIENCE).or_log() == Some(true) {
            return Fact::holds("is on a remote");
        }
        let Some(merge) = merge_of(project, name) else { return Fact::doubtful("is not in this clone") };
        let proof = Proof::saying("was merged, and is no longer in this clone");
        Fact { is_doubtful: true, ..Fact::proven_by(merge, Verdict::Unverifiable, proof) }
    }))
}

/// The commit that merged a branch, and not one that merged into it.
pub(super) fn merge_of(project: &Project, branch: &str) -> Option<Id> {
    let is_source = |subject: &str| {
        let source = subject.strip_prefix("Merge").and_then(|rest| rest.split(" into ").next());
        let source = source.filter(|source| !source.contains(" of "));
        source.is_some_and(|source| source.split([' ', '\'']).skip(1).any(|word| paths::ends_with(word, branch)))
    };
    let is_trunk = ["main", "master", "develop", "dev", "trunk"].contains(&paths::name(branch));
    project.history.commits.iter().find(|commit| !is_trunk && is_source(&commit.subject)).map(|commit| commit.id)
}
