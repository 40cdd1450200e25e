//! Finds the file that a link, or a name from the user, means.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::page::Page;
use super::pages::Store;
use crate::agents::instructions::loading_of;
use crate::error::{Error, Result};
use crate::text::links::Link;
use crate::text::{paths, safe};

/// Where a link leads.
#[derive(PartialEq)]
pub enum Target<'a> {
    File(&'a str),
    Folder(String),
    /// The path that it would have in the store.
    Missing(String),
    /// It may be there, and cannot be read.
    Unread,
    Outside,
}

impl Store {
    /// Follows a link that stands in the file `from`.
    pub fn follow(&self, from: &str, link: &Link) -> Target<'_> {
        let folder = paths::folder(from);
        if link.is_wiki {
            return self.follow_wiki(from, &link.target);
        }
        // An instruction file links to the project's files, which only the project can find.
        if !self.place.policy.has_own_folder {
            return Target::Outside;
        }
        let path = match paths::is_absolute(&link.target) {
            true => crate::folders::relative(&crate::folders::expand_home(&link.target), &self.place.root),
            false => paths::normalize(&paths::join(folder, &link.target)),
        };
        let Some(path) = path else { return Target::Outside };
        // Agents also spell a link from the project's root, or leave out `.md`.
        let from_project =
            || self.place.prefix_in_project().and_then(|prefix| self.file(paths::below(&link.target, &prefix)?));
        let from_scope = || self.file(&paths::join(self.scope_of(from), &link.target));
        match self.file(&path).or_else(|| self.file(&format!("{path}.md"))).or_else(from_scope).or_else(from_project) {
            Some(file) => Target::File(file),
            None if self.files_under(&path).next().is_some() => Target::Folder(path),
            None if self.tracking.may_have(&path) => Target::Unread,
            None => Target::Missing(path),
        }
    }

    /// The indexes and sub-indexes that list a file, each with the target of its link.
    pub fn listings_of(&self, path: &str) -> &[(String, String)] {
        let listings = self.listings.get_or_init(|| {
            let mut listings: HashMap<String, Vec<(String, String)>> = HashMap::new();
            for page in self.pages().filter(|page| self.is_listing(page)) {
                for link in &page.links {
                    if let Target::File(file) = self.follow(&page.path, link) {
                        listings.entry(file.to_string()).or_default().push((page.path.clone(), link.target.clone()));
                    }
                }
            }
            listings
        });
        listings.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn unlisted(&self) -> impl Iterator<Item = &Page> {
        self.open_notes().filter(|note| self.listings_of(&note.path).is_empty())
    }

    fn follow_wiki(&self, from: &str, name: &str) -> Target<'_> {
        let bare = if paths::is_markdown(name) { paths::without_extension(name) } else { name };
        let as_path = paths::join(paths::folder(from), &format!("{bare}.md"));
        let named = || {
            let found = [bare, paths::name(bare)].iter().find_map(|name| self.wiki_names().get(&wiki_name(name)))?;
            let mut candidates = found.iter().map(|&number| self.notes[number].path.as_str());
            candidates.clone().find(|path| self.scope_of(path) == self.scope_of(from)).or_else(|| candidates.next())
        };
        let elsewhere = || self.stems().get(bare).map(|&number| self.files[number].as_str());
        match self.file(&as_path).or_else(named).or_else(elsewhere) {
            Some(file) => Target::File(file),
            // Any note that cannot be read may go by this name.
            None if !self.tracking.unread.is_empty() => Target::Unread,
            None => Target::Missing(as_path),
        }
    }

    fn wiki_names(&self) -> &HashMap<String, Vec<usize>> {
        self.by_wiki_name.get_or_init(|| {
            let mut names: HashMap<String, Vec<usize>> = HashMap::new();
            for (number, note) in self.notes.iter().enumerate() {
                for name in [Some(note.stem()), note.front.get("name")].into_iter().flatten() {
                    names.entry(wiki_name(name)).or_default().push(number);
                }
            }
            names
        })
    }

    fn stems(&self) -> &HashMap<String, usize> {
        self.by_stem.get_or_init(|| {
            // Backwards, so that the first file of each stem stays.
            let in_use = self.files.iter().enumerate().rev().filter(|(_, file)| !self.place.is_put_away(file));
            in_use.map(|(number, file)| (paths::stem(file).to_string(), number)).collect()
        })
    }

    /// The note that a user means: by its path, its file name, its stem or its `name`.
    pub fn note_named(&self, name: &str) -> Result<&Page> {
        let on_disk = crate::folders::relative(&crate::folders::real(name.as_ref()), &self.place.root);
        let spellings = [paths::normalize(name), Some(format!("{name}.md")), on_disk];
        let exact = spellings.into_iter().find_map(|path| self.page(self.file(&path?)?));
        if let Some(note) = exact {
            return Ok(note);
        }
        let bare = if paths::is_markdown(name) { paths::without_extension(name) } else { name };
        let numbers: HashSet<usize> = self.wiki_names().get(&wiki_name(bare)).into_iter().flatten().copied().collect();
        let mut found: Vec<&Page> = numbers.into_iter().map(|number| &self.notes[number]).collect();
        found.sort_by_key(|note| &note.path);
        match found[..] {
            [note] => Ok(note),
            [first, ..] => Err(Error::new(
                format!("{name} names {} notes", found.len()),
                format!("give its path, such as {}", safe::argument(&first.path)),
            )),
            [] if self.place.policy.is_ours_to_keep && loading_of(name).is_some() => Err(Error::new(
                format!("{name} is not a note; an instruction file is never stamped, moved or archived"),
                "use fix, judge, edit or review for it, without --notes or --store",
            )),
            [] => {
                let nearest =
                    self.notes.iter().min_by_key(|note| crate::text::diff::distance(note.stem(), paths::stem(name)));
                let next = nearest.map_or("check --store".into(), |note| {
                    format!("the nearest name is {}", safe::argument(&note.path))
                });
                Err(Error::new(format!("{name} is not a note in {}", self.place.root.display()), next))
            }
        }
    }
}

fn wiki_name(name: &str) -> String {
    paths::loosely(name.trim())
}
