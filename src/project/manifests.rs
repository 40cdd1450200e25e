//! The versions that the project's manifests and lock files state, and the programs that it builds.

use std::sync::{Arc, OnceLock};

use super::Project;
use super::config::{self, Entry, Row, canonical_name};
use crate::git::Id;
use crate::once_map::OnceMap;
use crate::text::paths;

/// The name under which the project's own version is stated.
pub const OWN: &str = "this project";

pub fn is_lock(path: &str) -> bool {
    paths::name(path).contains("lock")
}

/// One file's word on a dependency or a runtime.
pub struct Requirement {
    pub path: String,
    pub stated: Stated,
}

#[derive(Default)]
pub(super) struct Manifests {
    programs: OnceLock<Vec<String>>,
    dependencies: OnceMap<String, bool>,
    requirements: OnceMap<String, Option<Arc<Vec<Requirement>>>>,
}

fn row_for(name: &str) -> &'static Row {
    config::row(if name == OWN { "own version" } else { "version" })
}

fn stated_by(entries: &[Entry], name: &str) -> Vec<Stated> {
    let named = entries.iter().filter(|entry| canonical_name(&entry.name) == name);
    named.filter_map(|entry| Stated::read(&entry.value)).collect()
}

impl Project {
    /// What a manifest says of a dependency or a runtime, by its canonical name: today, or in an old version.
    pub fn stated_in(&self, path: &str, blob: Option<Id>, name: &str) -> Vec<Stated> {
        self.entries_in(row_for(name), path, blob).map(|entries| stated_by(&entries, name)).unwrap_or_default()
    }

    /// Whether a manifest, and not only a lock file, states a version for the name.
    pub fn depends_on(&self, name: &str) -> bool {
        let states_it = |path: &String| !self.stated_in(path, None, name).is_empty();
        self.read.manifests.dependencies.get_or(name, || self.files_of(row_for(name)).iter().any(states_it))
    }

    /// What each manifest and lock file states for the name. `None` where one that may have it cannot be read.
    pub fn requirements_for(&self, name: &str) -> Option<Arc<Vec<Requirement>>> {
        self.read.manifests.requirements.get_or(name, || {
            let mut requirements = Vec::new();
            for row in [row_for(name), config::row("locked version")] {
                for path in self.files_of(row).iter().filter(|path| name != OWN || !is_lock(path)) {
                    let all = match self.entries_in(row, path, None) {
                        Some(entries) => stated_by(&entries, name),
                        None if self.text_of(path)?.to_lowercase().contains(name) => return None,
                        None => Vec::new(),
                    };
                    // Of several versions that a lock file has, most are other packages' business.
                    if all.len() == 1 || !is_lock(path) {
                        requirements.extend(all.into_iter().map(|stated| Requirement { path: path.clone(), stated }));
                    }
                }
            }
            requirements.sort_by(|one, other| one.path.cmp(&other.path));
            Some(Arc::new(requirements))
        })
    }

    /// Whether the project builds or installs a program of that name.
    pub fn has_program(&self, name: &str) -> bool {
        self.read.manifests.programs.get_or_init(|| programs(self)).iter().any(|own| own == name)
    }
}

fn programs(project: &Project) -> Vec<String> {
    let row = config::row("program");
    let mut programs = Vec::new();
    for path in project.files_of(row).iter() {
        let entries = project.entries_in(row, path, None).unwrap_or_default();
        // A package's own name is that of a program only if it has one.
        let has_main = project.has_file(&paths::join(paths::folder(path), "src/main.rs"))
            || (path.ends_with(".json") && entries.iter().any(|entry| !entry.only_keeps));
        let own = entries.iter().filter(|entry| !entry.only_keeps || has_main);
        programs.extend(own.map(|entry| paths::name(&entry.name).to_string()));
    }
    for path in &project.files {
        match (paths::name(paths::folder(path)), paths::name(path)) {
            ("bin" | "scripts", _) => programs.push(paths::stem(path).to_string()),
            (folder, "main.go" | "__main__.py") => programs.push(folder.to_string()),
            _ => {}
        }
    }
    programs.extend(project.root.file_name().map(|name| name.to_string_lossy().into_owned()));
    programs
}

/// A version as a manifest asks for it.
pub struct Stated {
    pub numbers: Vec<u64>,
    /// How many of the numbers cannot differ in what is installed.
    pub fixed: usize,
    /// It is `>= 20`, and any later version will do.
    pub is_floor: bool,
}

pub fn numbers(version: &str) -> Vec<u64> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}

impl Stated {
    fn read(requirement: &str) -> Option<Self> {
        let requirement = requirement.trim();
        let (operator, version) = requirement.split_at(requirement.find(|first: char| first.is_ascii_digit())?);
        let numbers = numbers(version.split(['-', '+', ' ', ';', ',']).next()?);
        let caret = if numbers.first() == Some(&0) { 2 } else { 1 };
        let fixed = match operator.trim().trim_end_matches('v') {
            _ if requirement.contains('|') => 0,
            "" | "=" | "==" => 3,
            "^" => caret,
            "~=" | "~>" => caret.max(numbers.len().saturating_sub(1)),
            "~" | ">=" => 2,
            _ => 0,
        };
        let is_floor = operator.trim() == ">=";
        Some(Self { fixed: fixed.min(numbers.len()), numbers, is_floor }).filter(|stated| stated.fixed > 0)
    }
}
