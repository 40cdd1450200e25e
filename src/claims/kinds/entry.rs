//! An entry of a drawn tree.

use foldhash::HashSet;

use super::{Kind, path, silent};
use crate::claims::tree::{self, Entry};
use crate::claims::{Checker, Claim, Drift, Proof, Ruling, Verdict};
use crate::project::Project;
use crate::store::Page;
use crate::text::{count, paths};

pub static KIND: Kind = Kind {
    name: "entry",
    check_in_page: |checker, page, claim| Some(check(checker, page, claim).unwrap_or_else(silent)),
    ..Kind::PLAIN
};

pub(in crate::claims) fn of(entry: Entry) -> Claim {
    entry.word.claim(&KIND, &entry.path).labelled(path::KIND.name).guessed(true)
}

fn check(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let project = checker.project?;
    // The root of a tree is often the project's own name.
    let below_root =
        claim.key.split_once('/').filter(|(root, rest)| !rest.is_empty() && project.ending_with(root).next().is_none());
    let spellings = [claim.key.as_str()].into_iter().chain(below_root.map(|(_, rest)| rest));
    let check = |key| {
        path::check_at_home(project, page, key, claim.setting)
            .unwrap_or_else(|| path::check(Some(project), key, claim.setting))
    };
    let ruling = spellings.map(check).find(|ruling| ruling.verdict != Verdict::Unverifiable)?;
    let (old, spelled) = (ruling.proof.path.as_deref()?, &page.text[claim.range.clone()]);
    if ruling.verdict == Verdict::Holds {
        return outgrown(checker, project, page, claim, old).or(Some(ruling));
    }
    // Only a new name in the same folder fits the drawing.
    let is_same_shape =
        |new: &&str| paths::folder(new) == paths::folder(old) && project.has_file(new) != spelled.ends_with('/');
    let new = ruling
        .proof
        .moved_to
        .as_deref()
        .filter(is_same_shape)
        .map(|new| spelled.replace(paths::name(old), paths::name(new)));
    Some(ruling.replaced_by(new))
}

/// A folder that was drawn with all that it held, and that has gained more.
fn outgrown(checker: &Checker, project: &Project, page: &Page, claim: &Claim, folder: &str) -> Option<Ruling> {
    let files = Some(project.starting_with(&format!("{folder}/"))).filter(|files| !files.is_empty())?;
    let below =
        |entry: Entry| Some(paths::below(&entry.path, claim.key.trim_end_matches('/'))?.split('/').next()?.to_string());
    let drawn: HashSet<String> =
        tree::entries(page).into_iter().filter_map(below).filter(|name| !name.is_empty()).collect();
    let mut missing: Vec<(&str, &String)> =
        files.iter().filter_map(|file| Some((paths::below(file, folder)?.split('/').next()?, file))).collect();
    missing.dedup_by_key(|(name, _)| *name);
    missing.retain(|(name, _)| {
        !drawn.contains(*name) && !name.starts_with(['.', '_']) && !crate::project::source::is_test(name)
    });
    let (name, file) = missing.first().filter(|_| drawn.len() >= 3)?;
    let then = checker.then(page, claim.range.start)?;
    if missing.iter().any(|(name, _)| project.id_at(then, &paths::join(folder, name)).is_some()) {
        return None;
    }
    let proof = Proof::at(folder)
        .and_saying(format!("has gained {} that the tree lacks, such as {name}", count(missing.len(), "name")));
    Some(Ruling::changed(Drift::Likely, project.past().changes_to(file).last()?.commit, proof))
}
