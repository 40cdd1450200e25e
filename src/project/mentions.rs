//! Which files have each of the names that the notes cite, and which define it: one pass over today's tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::source::{self, NameKind, Names};
use super::{Project, comments};
use crate::cache::Memo;
use crate::text::words::capitalized;

#[derive(Clone)]
pub struct Mention {
    pub path: Arc<str>,
    is_in_test: bool,
}

#[derive(Default)]
pub struct Mentions {
    by_name: HashMap<String, Vec<Mention>>,
    /// Only those that define it.
    definers: HashMap<String, Vec<Mention>>,
    /// A module, a test or a script goes by the name of its file.
    files_called: HashMap<String, String>,
}

/// Each way to spell a name, with the number and kind of the names that it may stand for.
type Spellings = [(String, Vec<(usize, NameKind)>)];

impl Mentions {
    pub fn find(project: &Project, wanted: &BTreeMap<&str, NameKind>, memo: &Memo) -> Self {
        let mut spellings: BTreeMap<String, Vec<(usize, NameKind)>> = BTreeMap::new();
        for (number, (&name, &kind)) in wanted.iter().enumerate() {
            forms_of(name, kind).into_iter().for_each(|form| spellings.entry(form).or_default().push((number, kind)));
        }
        let spellings = Vec::from_iter(spellings);
        let names = Names::new(spellings.iter().map(|(form, _)| form.as_str()));
        let borrowed = project.submodule_files().unwrap_or_default().iter().filter(|path| source::is_source(path));
        let files = project.sources().chain(borrowed.map(String::as_str)).filter(|_| !wanted.is_empty());
        let found =
            project.ask_each(files, memo, ("mentions", wanted), |path, text| in_file(path, text, &names, &spellings));
        let (mut mentions, mut definers) = (vec![Vec::new(); wanted.len()], vec![Vec::new(); wanted.len()]);
        for (path, here) in found.into_iter().filter(|(_, here)| !here.is_empty()) {
            let (is_in_test, path) = (source::is_test(path), Arc::<str>::from(path));
            for (number, defines) in here {
                let mention = Mention { path: path.clone(), is_in_test };
                definers[number].extend(defines.then(|| mention.clone()));
                mentions[number].push(mention);
            }
        }
        let [by_name, definers] =
            [mentions, definers].map(|lists| HashMap::from_iter(wanted.keys().map(|name| name.to_string()).zip(lists)));
        let stems = project
            .sources()
            .flat_map(|path| path.split('/').filter_map(move |part| Some((part.split('.').next()?, path))));
        let missing = stems.filter(|(stem, _)| by_name.get(*stem).is_some_and(Vec::is_empty));
        let files_called = missing.map(|(stem, path)| (stem.to_string(), path.to_string())).collect();
        Self { by_name, definers, files_called }
    }

    pub fn definers_of(&self, name: &str) -> &[Mention] {
        self.definers.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn of(&self, name: &str) -> &[Mention] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The file that best shows a name to be there; `None` where it is missing.
    pub fn place_of(&self, name: &str) -> Option<&str> {
        let mention = self.definers_of(name).first().or_else(|| self.of(name).first());
        mention.map(|mention| &*mention.path).or_else(|| self.files_called.get(name).map(String::as_str))
    }

    pub fn files_with(&self, name: &str) -> Vec<&str> {
        self.of(name).iter().map(|mention| &*mention.path).collect()
    }

    /// The files that define a name. Tests count only where nothing else does.
    pub fn homes_of(&self, name: &str) -> Vec<&str> {
        let homes = self.definers_of(name).iter();
        let is_only_in_tests = homes.clone().all(|home| home.is_in_test);
        homes.filter(|home| home.is_in_test == is_only_in_tests).map(|home| &*home.path).collect()
    }
}

/// The number of each name that a file has, and whether the file defines it.
fn in_file(path: &str, text: &[u8], names: &Names, spellings: &Spellings) -> Vec<(usize, bool)> {
    let bare = std::cell::LazyCell::new(|| comments::blanked(path, text, source::is_test(path)));
    let mut here: HashMap<usize, bool> = HashMap::default();
    names.each(text, |spelling, start| {
        let (form, meant) = &spellings[spelling];
        // A flag or a variable is often written down only in a comment or a string.
        for &(name, kind) in meant {
            if here.get(&name) != Some(&true) && (kind != NameKind::Symbol || bare[start] != b' ') {
                let may_define = matches!(kind, NameKind::Symbol | NameKind::Variable);
                let defines = || source::defines(text, start, form.len(), NameKind::Symbol) && bare[start] != b' ';
                here.insert(name, may_define && defines());
            }
        }
    });
    here.into_iter().collect()
}

/// A parser may derive `--dry-run` from a field `dry_run` or `dryRun`, and a subcommand from a variant `DryRun`.
fn forms_of(name: &str, kind: NameKind) -> Vec<String> {
    if !matches!(kind, NameKind::Flag | NameKind::Subcommand) {
        return vec![name.to_string()];
    }
    let bare = name.trim_start_matches("--");
    let mut words = bare.split('-');
    let camel: String = words.next().map(String::from).into_iter().chain(words.map(capitalized)).collect();
    let other = if kind == NameKind::Flag { bare.trim_start_matches("no-").into() } else { capitalized(&camel) };
    vec![bare.into(), bare.replace('-', "_"), camel, other]
}
