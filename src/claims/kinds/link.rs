//! A Markdown link or a wikilink. One that leads to no note is a path like any other.

use super::{Finder, Kind, Repair, path};
use crate::agents::instructions::owner_of;
use crate::agents::serena;
use crate::claims::{Checked, Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::folders;
use crate::project::is_on_this_machine;
use crate::store::{Page, Store, Target};
use crate::text::{links, paths};

pub static KIND: Kind = Kind {
    name: "link",
    finders: &[Finder::Page(find), Finder::Code(to_memory)],
    check_in_page,
    repair,
    is_anchor: |_| false,
    ..Kind::PLAIN
};

fn find(page: &Page) -> Vec<Claim> {
    let claim = |link: &links::Link| Word::at(page, link.spelling.clone(), Setting::Link).claim(&KIND, &link.target);
    page.links.iter().map(claim).collect()
}

/// Serena's `mem:name`.
fn to_memory(span: Word) -> Vec<Claim> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_-/.".contains(letter))
    };
    Vec::from_iter(span.text.strip_prefix("mem:").filter(is_name).map(|name| span.claim(&KIND, name).guessed(true)))
}

fn check_memory(store: &Store, name: &str) -> Ruling {
    let file = format!("{}.md", name.trim_end_matches(".md"));
    if !(serena::AGENT.owns)(&store.place.root) || name.starts_with("global/") || store.tracking.may_have(&file) {
        Ruling::unverifiable("may be in another store")
    } else if store.file(&file).is_some() || store.files_under(name.trim_end_matches('/')).next().is_some() {
        Ruling::holds("is in the store")
    } else {
        Ruling::new(Verdict::Gone, Proof::saying("is not in the store"))
    }
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    if claim.setting == Setting::Code {
        return Some(check_memory(checker.store, &claim.key));
    }
    let (link, project) = (page.link_at(claim.range.start)?, checker.project);
    let file = if paths::is_absolute(&claim.key) { &claim.key } else { claim.key.split(':').next()? };
    let as_path = || path::check(project, file, claim.setting);
    let in_own_part = page.loading.map(|_| paths::join(owner_of(&page.path), file));
    let ruling = match checker.store.follow(&page.path, link) {
        Target::File(_) | Target::Folder(_) => Ruling::holds("is in the store"),
        Target::Unread => Ruling::unverifiable("may be among the files that are not checked out"),
        _ if link.is_wiki => Ruling::unverifiable("names no note"),
        _ if project.zip(in_own_part.as_ref()).is_some_and(|(project, path)| project.has_file(path)) => {
            Ruling::holds_at(&in_own_part?)
        }
        Target::Outside => {
            let folder = checker.store.place.root.join(paths::folder(&page.path));
            let beside_page = folders::real(&folder.join(folders::expand_home(file)));
            match project.and_then(|project| Some((project, folders::relative(&beside_page, &project.root)?))) {
                Some((project, path)) => match path::check_within(project, &path, claim.setting, true) {
                    // Instruction files often link from the project's root.
                    beside if beside.verdict == Verdict::Holds || page.loading.is_none() => beside,
                    beside => match path::check_within(project, file, claim.setting, true) {
                        from_root if from_root.verdict == Verdict::Holds || !beside.verdict.is_false() => from_root,
                        _ => beside,
                    },
                },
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
    let (folder, proof) = (paths::folder(&page.path), &checked.ruling.proof);
    let file = checked.claim.key.strip_suffix(place)?;
    let is_from_folder =
        page.loading.is_some() && !folder.is_empty() && paths::normalize(&paths::join(folder, file)) == proof.path;
    let moved = if is_from_folder { paths::from_folder(folder, proof.moved_to.as_deref()?) } else { moved };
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
