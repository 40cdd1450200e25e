//! The code that a note cites, as it is today.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::hunks;
use super::sheet::Exhibit;
use crate::claims::{Checked, Setting};
use crate::git::Id;
use crate::project::{Code, Mentions, Name, Project, Written, source};
use crate::store::Page;
use crate::text::{self, paths, secrets};

const MOST_DEFINITIONS: usize = 30;
const MOST_LINES_OF_DEFINITION: usize = 16;
const MOST_CALLERS: usize = 4;
const MOST_FILES: usize = 24;
const MOST_OUTLINED: usize = 30;
const MOST_LISTED: usize = 60;

pub struct Cited<'a> {
    pub project: &'a Project,
    mentions: &'a Mentions,
    pub page: &'a Page,
    /// The doubted ones first.
    claims: Vec<&'a Checked>,
    pub files: Vec<&'a str>,
    /// The project's commit when the note's oldest line was written.
    pub written_at: Option<Id>,
}

pub fn numbered(number: usize, line: &str) -> String {
    format!("{number}: {}\n", text::shorten(&secrets::mask(line), 200))
}

impl<'a> Cited<'a> {
    pub fn of(
        project: &'a Project,
        mentions: &'a Mentions,
        page: &'a Page,
        claims: &[&'a Checked],
        written: Option<Written>,
    ) -> Self {
        let mut claims = claims.to_vec();
        claims.sort_by_key(|checked| {
            Reverse((
                checked.verdict().is_false() || checked.is_marked(),
                checked.drift(),
                checked.claim.setting != Setting::Fence,
            ))
        });
        // A name that is all over the project leads to no one file.
        let telling = claims.iter().filter(|checked| {
            checked
                .claim
                .name()
                .is_none_or(|name| mentions.of(name).len() <= 3 || mentions.homes_of(project, name).len() == 1)
        });
        let named = telling.flat_map(|checked| [&checked.fact.proof.moved_to, &checked.fact.proof.path]).flatten();
        let mut seen = HashSet::default();
        let files = named
            .map(String::as_str)
            .filter(|path| seen.insert(*path) && project.has_file(path) && project.may_quote(path))
            .take(MOST_FILES)
            .collect();
        Self {
            project,
            mentions,
            page,
            claims,
            files,
            written_at: written.and_then(|written| written.commit.or_else(|| project.history.commit_at(written.time))),
        }
    }

    fn code(&self, path: &str) -> Option<std::sync::Arc<Code>> {
        self.project.may_quote(path).then(|| self.project.code(path))?
    }

    /// Each cited symbol with its callers. One that the note could not know of is flagged.
    pub fn definitions(&self) -> Vec<Exhibit> {
        let mut seen = HashSet::default();
        let names = self.claims.iter().filter_map(|checked| checked.claim.name());
        let described = names
            .filter(|name| seen.insert(*name))
            .filter_map(|name| Some(Exhibit { name: name.text.clone(), text: self.describe(name)? }));
        described.take(MOST_DEFINITIONS).collect()
    }

    fn describe(&self, name: &Name) -> Option<String> {
        let (homes, users) = (self.mentions.homes_of(self.project, name), self.mentions.of(name));
        let name = name.text.as_str();
        // `Error` or `config` is defined somewhere, and is not what the note is about.
        let is_one_word = text::words::all(&text::words::with_humps_split(name)).len() == 1;
        if is_one_word && users.len() > 2 * MOST_CALLERS {
            return None;
        }
        let shown = if homes.len() <= 2 { &homes[..] } else { &[] };
        let mut part = String::new();
        for (path, code) in shown.iter().filter_map(|path| Some((path, self.code(path)?))) {
            let Some(definition) = code.definitions_of(name).into_iter().next() else { continue };
            // Masked whole, since a key may run over many lines.
            let text = secrets::mask(&code.text[definition.span.clone()]);
            part += &format!("--- {name} in {path}, lines {}-{}\n", definition.line, definition.last_line);
            part.extend(
                (definition.line..)
                    .zip(text.lines())
                    .take(MOST_LINES_OF_DEFINITION)
                    .map(|(number, line)| numbered(number, line)),
            );
        }
        if part.is_empty() && (users.is_empty() || users.len() > MOST_CALLERS) {
            return None;
        }
        let (tests, others): (Vec<_>, Vec<_>) = users.iter().partition(|user| source::is_test(&user.path));
        part += &format!(
            "--- {name} is in {} and {}\n",
            text::count(others.len(), "file"),
            text::count(tests.len(), "test file")
        );
        for (path, code) in
            others.iter().take(MOST_CALLERS).filter_map(|user| Some((&user.path, self.code(&user.path)?)))
        {
            let old = self.written_at.map(|commit| self.project.code_at(commit, path));
            let flag = if old.is_some_and(|old| old.is_none_or(|old| !old.has(name))) { "NEW " } else { "" };
            let defined = Vec::from_iter(code.definitions_of(name).into_iter().map(|definition| definition.line));
            let is_use = |(number, line): &(usize, &str)| {
                !defined.contains(number) && !text::pattern!(r"^\s*(?:import|use|from)\b").is_match(line)
            };
            let uses = code.lines_with(name).filter_map(|number| Some((number, code.line(number)?))).filter(is_use);
            part.extend(uses.take(2).map(|(number, line)| format!("{flag}{path}:{}", numbered(number, line))));
        }
        Some(part)
    }

    /// The length of each file, and what a short one defines.
    pub fn outlines(&self) -> Vec<Exhibit> {
        let of_file = |path: &&str| {
            let code = self.project.code(path)?;
            let names = Some(code.top_level_names()).filter(|names| (1..=MOST_OUTLINED).contains(&names.len()));
            let names = names.map(|names| format!(", defines {}", names.join(" "))).unwrap_or_default();
            Some(Exhibit {
                name: path.to_string(),
                text: format!("{path}: {}{names}", text::count(code.text.lines().count(), "line")),
            })
        };
        self.files.iter().filter_map(of_file).collect()
    }

    /// What has changed in each cited file since the note was written.
    pub fn changes(&self, words: &str) -> Vec<Exhibit> {
        let project = self.project;
        let of_file = |path: &&str| {
            let blobs = [Some(project.earlier(self.written_at?, path)?), project.id_at(project.head?, path)];
            hunks::about(project, path, blobs, words, 1)
        };
        self.files.iter().take(MOST_CALLERS).filter_map(of_file).collect()
    }

    /// What each cited folder holds.
    pub fn listings(&self) -> Vec<Exhibit> {
        let (project, mut seen) = (self.project, HashSet::default());
        let named = self
            .claims
            .iter()
            .filter_map(|checked| checked.fact.proof.moved_to.as_deref().or(checked.fact.proof.path.as_deref()));
        // Of a file that is gone, the folder shows what is there instead.
        let folders = named
            .filter(|path| !project.has_file(path))
            .map(|path| if project.has_folder(path) { path } else { paths::folder(path) });
        let listing = |folder: &str| {
            let inside = project
                .starting_with(&format!("{folder}/"))
                .iter()
                .filter(|file| !project.is_memory(file))
                .filter_map(|file| paths::below(file, folder));
            let mut names = Vec::from_iter(inside.filter_map(|rest| rest.split_inclusive('/').next()));
            names.dedup();
            let shown = names[..names.len().min(MOST_LISTED)].join(" ");
            (!names.is_empty()).then(|| Exhibit {
                name: folder.to_string(),
                text: format!("{folder}/ holds {}: {shown}", names.len()),
            })
        };
        folders.filter(|folder| seen.insert(*folder)).filter_map(listing).collect()
    }
}
