//! The copies that Syncthing, Dropbox and iCloud leave where two machines wrote one file.

use super::finding::{Action, Finding};
use super::{duplicate, secret};
use crate::claims::Proof;
use crate::store::{Page, Store};
use crate::text::pattern;
use crate::text::words::Bag;

/// `plan 2.md` may be a note of its own, unless it is this much like `plan.md`.
const LEAST_LIKENESS: f64 = 0.6;

/// A finding for each copy, and the other pages. A copy is never listed, and never preferred to its original.
pub fn sort_out<'a>(store: &Store, pages: &[&'a Page]) -> (Vec<Finding>, Vec<&'a Page>) {
    let (mut findings, mut others) = (Vec::new(), Vec::new());
    for page in pages {
        match original_of(store, page) {
            Some(original) => {
                findings.extend(secret::check(page, &store.place.settings).into_iter().chain([finding(page, original)]))
            }
            None => others.push(*page),
        }
    }
    (findings, others)
}

fn original_of<'a>(store: &'a Store, page: &Page) -> Option<&'a Page> {
    let suffix = pattern!(r"(?:\.sync-conflict-[0-9A-Z-]+| \([^()]*conflict[^()]*\)|( [0-9]{1,2}))\.md$");
    let found = page.path.contains([' ', '-']).then(|| suffix.captures(&page.path))??;
    let original = store.page(&format!("{}.md", &page.path[..found.get_match().start()]))?;
    let is_alike = || {
        store.listings_of(&page.path).is_empty()
            && Bag::of(&page.text).likeness(&Bag::of(&original.text)) >= LEAST_LIKENESS
    };
    (found.get(1).is_none() || is_alike()).then_some(original)
}

fn finding(copy: &Page, original: &Page) -> Finding {
    let own = copy.text.lines().position(|line| !original.text.contains(line.trim()));
    let (what, actions) = match own {
        Some(_) => ("take over what only it has, then archive it", [Action::Edit, Action::Archive, Action::Keep]),
        None => ("it adds nothing", [Action::Archive, Action::Edit, Action::Keep]),
    };
    let message = format!("is a file-sync tool's conflict copy of {}; {what}", original.path);
    let finding = duplicate::RULE.finding(copy, own.unwrap_or(0) + 1, &original.path, message, &actions);
    Finding { evidence: Proof::at(&original.path), other: Some(original.path.clone()), ..finding }
}
