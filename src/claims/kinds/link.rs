//! A Markdown link or a wikilink. One that leads to no note is a path like any other.

use super::{Finder, Kind, Repair, path};
use crate::claims::{Checked, Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::folders;
use crate::project::is_on_this_machine;
use crate::store::{Page, Target};
use crate::text::{links, paths};

pub static KIND: Kind =
    Kind { name: "link", finders: &[Finder::Page(find)], check_in_page, repair, is_anchor: |_| false, ..Kind::PLAIN };

fn find(page: &Page) -> Vec<Claim> {
    let claim = |link: &links::Link| Word::at(page, link.spelling.clone(), Setting::Link).claim(&KIND, &link.target);
    page.links.iter().map(claim).collect()
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (link, project) = (page.link_at(claim.range.start)?, checker.project);
    let file = if paths::is_absolute(&claim.key) { &claim.key } else { claim.key.split(':').next()? };
    let as_path = || path::check(project, file, claim.setting);
    let ruling = match checker.store.follow(&page.path, link) {
        Target::File(_) | Target::Folder(_) => Ruling::holds("is in the store"),
        Target::Unread => Ruling::unverifiable("may be among the files that are not checked out"),
        _ if link.is_wiki => Ruling::unverifiable("names no note"),
        Target::Outside => {
            let folder = checker.store.place.root.join(paths::folder(&page.path));
            let beside_page = folders::real(&folder.join(folders::expand_home(file)));
            match project.and_then(|project| Some((project, folders::relative(&beside_page, &project.root)?))) {
                Some((project, path)) => path::check_within(project, &path, claim.setting, true),
                None if is_on_this_machine(&beside_page.to_string_lossy()) => Ruling::holds("is on this machine"),
                None => as_path(),
            }
        }
        Target::Missing(_) => {
            // Only a link that could be to a note is broken by the lack of one.
            let (ruling, top) = (as_path(), file.split_once('/').map(|(top, _)| top));
            let is_projects =
                project.is_some_and(|project| project.has_file(file) || top.is_some_and(|top| project.has_folder(top)));
            let is_broken =
                paths::is_markdown(file) && !is_projects && (ruling.verdict == Verdict::Unverifiable || top.is_none());
            if is_broken { Ruling::new(Verdict::Gone, Proof::saying("is not in the store")) } else { ruling }
        }
    };
    Some(ruling)
}

fn repair(page: &Page, checked: &Checked) -> Option<Repair> {
    let (link, (moved, place)) = (page.link_at(checked.claim.range.start)?, path::respelled(checked, true)?);
    let new = links::spell(&moved) + place;
    let mut edits = vec![page.edit(link.spelling.clone(), &new)?];
    // `[src/a.rs](../src/a.rs)` spells its target twice.
    let label = page.text[link.label.clone()].trim_matches('`');
    if let Some(lead) = checked.text.strip_suffix(label)
        && label.contains(['/', '.'])
        && (lead.is_empty() || lead.ends_with('/'))
    {
        let from_lead = new.strip_prefix(lead).unwrap_or(new.trim_start_matches(['.', '/']));
        let shown = if label.contains('/') { from_lead } else { paths::name(&new) };
        edits.extend(page.edit(link.label.clone(), &page.text[link.label.clone()].replace(label, shown)));
    }
    Some(Repair { new, edits })
}
