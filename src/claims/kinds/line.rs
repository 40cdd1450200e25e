//! A line of a file, as in `src/cart.rs:186`. It is found with its path, whose own claim speaks if the file is gone.

use super::{Check, Kind, path};
use crate::claims::{Checker, Claim, Proof, Ruling, Verdict};
use crate::store::Page;
use crate::text::count;

pub static KIND: Kind = Kind { name: "line", check_in_page, check: Check::Each(check), ..Kind::PLAIN };

/// The number in `:12`, `:12-20` or `#L12`.
pub(super) fn number_in(suffix: &str) -> Option<usize> {
    let place = suffix.trim_start_matches([':', '#', 'L', '~']);
    place.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let file = path::check_at_home(checker.project?, page, &claim.key, claim.setting)?;
    Some(check(checker, &Claim { key: file.proof.path.clone()?, ..claim.clone() }))
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    let (file, line) = (path::check(checker.project, &claim.key, claim.setting), number_in(&claim.value).unwrap_or(0));
    let (Some(project), Some(path), Verdict::Holds) = (checker.project, file.proof.path.as_deref(), file.verdict)
    else {
        return Ruling::unverifiable("its file is not there to be read");
    };
    let is_ambiguous = !project.has_file(&claim.key) && project.ending_with(&claim.key).nth(1).is_some();
    let length = match project.text_of(path) {
        Some(text) if !is_ambiguous => text.lines().count(),
        _ => return Ruling::unverifiable("its file is not known beyond doubt"),
    };
    if line <= length {
        return Ruling::holds_at(path);
    }
    // A file that never had this line is not the one that the note means.
    let is_long_enough = |blob| project.version(blob).is_some_and(|old| old.matches('\n').count() + 1 >= line);
    let mut changes = project.past().changes.iter().filter(|change| change.path == path).take(200);
    let proof = Proof::at(path).and_saying(format!("is past the end: {path} has {}", count(length, "line")));
    match changes.find(|change| change.old.is_some_and(is_long_enough)) {
        Some(change) => Ruling::by(Verdict::Contradicted, change.commit, proof),
        None if path == claim.key && path.contains('/') => Ruling::new(Verdict::Contradicted, proof),
        None => Ruling::unverifiable("may mean another file of that name"),
    }
}
