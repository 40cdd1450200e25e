//! When a decision changes the words of a heading, the links to that heading follow it.

use percent_encoding::percent_decode_str;

use super::Decision;
use crate::error::Result;
use crate::store::{Files, Page, Place};
use crate::text::markdown::{self, anchor};
use crate::text::{paths, pattern, splice};

/// A heading's words before and after.
struct Renamed {
    page: String,
    old: String,
    new: String,
}

/// Adds those links to the decision's edits. `may_change` says which other pages can take one.
pub fn follow(
    decision: &mut Decision,
    place: &Place,
    files: &Files,
    may_change: impl Fn(&str) -> Result<bool>,
) -> Result<()> {
    let mut renamed = Vec::new();
    for (path, bytes) in decision.edits.iter().filter(|(path, _)| place.is_memory(path)) {
        if let (Ok(before), Some(after)) = (files.read(path), bytes) {
            renamed.extend(renamed_headings(&Page::from_bytes(path, &before), &Page::from_bytes(path, after)));
        }
    }
    if renamed.is_empty() {
        return Ok(());
    }
    let pages = match &place.instructions {
        Some(found) => found.files.keys().cloned().collect(),
        None => files.list(),
    };
    for path in pages.into_iter().filter(|path| place.is_memory(path)) {
        let own = decision.edits.iter().position(|(edited, _)| *edited == path);
        let Some(bytes) = own.map_or_else(|| files.read(&path).ok(), |own| decision.edits[own].1.clone()) else {
            continue;
        };
        let page = Page::from_bytes(&path, &bytes);
        let Some(edited) = with_links_moved(&page, &renamed) else { continue };
        match own {
            Some(own) => decision.edits[own].1 = Some(edited),
            None if !page.is_immutable() && may_change(&path)? => decision.edits.push((path, Some(edited))),
            None => {}
        }
    }
    Ok(())
}

fn headings(page: &Page) -> Vec<&str> {
    page.outline().headings.iter().map(|(_, range)| markdown::title_of(&page.text[range.clone()])).collect()
}

/// Headings are paired by their place, so a page that has gained or lost one is left alone.
fn renamed_headings(before: &Page, after: &Page) -> Vec<Renamed> {
    let (old, new) = (headings(before), headings(after));
    if old.len() != new.len() {
        return Vec::new();
    }
    let pairs = old.iter().zip(&new).filter(|(old, _)| new.iter().all(|heading| anchor(heading) != anchor(old)));
    pairs.map(|(old, new)| Renamed { page: after.path.clone(), old: old.to_string(), new: new.to_string() }).collect()
}

/// `None` where the page has no such link.
fn with_links_moved(page: &Page, renamed: &[Renamed]) -> Option<Vec<u8>> {
    let links =
        pattern!(r#"(?m)(?:\]\(|^\[[^\]\n]+\]: +|href=")([^()#"\s]*)#([^()"\s]+)|\[\[([^\[\]#|\n]*)#([^\[\]|\n]+)"#);
    let mut edits = Vec::new();
    for groups in
        links.captures_iter(&page.text).filter(|groups| !page.outline().is_literal(groups.get_match().start()))
    {
        let is_wiki = groups.get(3).is_some();
        let Some((file, fragment)) = groups.get(1).or(groups.get(3)).zip(groups.get(2).or(groups.get(4))) else {
            continue;
        };
        let [file, named] = [file, fragment].map(|part| percent_decode_str(part.as_str()).decode_utf8_lossy());
        let leads_to = |target: &str| match &*file {
            "" => page.path == target,
            file if is_wiki => paths::stem(file) == paths::stem(target),
            file => paths::normalize(&paths::join(paths::folder(&page.path), file)).as_deref() == Some(target),
        };
        if let Some(heading) =
            renamed.iter().find(|heading| leads_to(&heading.page) && anchor(&heading.old) == anchor(&named))
        {
            edits
                .extend(page.edit(fragment.range(), &if is_wiki { heading.new.clone() } else { anchor(&heading.new) }));
        }
    }
    if edits.is_empty() { None } else { splice::apply(&page.bytes, &page.bytes, &edits) }
}
