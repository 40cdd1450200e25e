//! An entry of a drawn tree.

use super::{Kind, path, silent};
use crate::claims::tree::Entry;
use crate::claims::{Checker, Claim, Ruling, Verdict};
use crate::store::Page;
use crate::text::paths;

pub static KIND: Kind = Kind {
    name: "entry",
    labels: &["path"],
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
        return Some(ruling);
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
