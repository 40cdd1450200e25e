//! Which files have each of the names that the notes cite, and which define it: one pass over today's tree.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::source::{self, NameKind, Names};
use super::{Project, comments};
use crate::text::words::capitalized;

#[derive(Clone)]
pub struct Mention {
    pub path: String,
    pub defines: bool,
}

#[derive(Default)]
pub struct Mentions(HashMap<String, Vec<Mention>>);

impl Mentions {
    pub fn find(project: &Project, wanted: &BTreeMap<&str, NameKind>) -> Self {
        let mut spellings: BTreeMap<String, Vec<(&str, NameKind)>> = BTreeMap::new();
        for (&name, &kind) in wanted {
            forms_of(name, kind).into_iter().for_each(|form| spellings.entry(form).or_default().push((name, kind)));
        }
        let spellings = Vec::from_iter(spellings);
        let names = Names::new(spellings.iter().map(|(form, _)| form.as_str()));
        let borrowed = project.submodule_files().unwrap_or_default().iter().filter(|path| source::is_source(path));
        let files = project.sources().chain(borrowed.map(String::as_str)).filter(|_| !wanted.is_empty());
        let found = project.in_each(&Vec::from_iter(files), |path, text| {
            let bare = std::cell::LazyCell::new(|| comments::blanked(path, text, source::is_test(path)));
            let mut here: HashMap<&str, bool> = HashMap::default();
            names.each(text, |spelling, start| {
                let (form, meant) = &spellings[spelling];
                // A flag or a variable is often written down only in a comment or a string.
                for &(name, kind) in meant {
                    if here.get(name) != Some(&true) && (kind != NameKind::Symbol || bare[start] != b' ') {
                        let may_define = matches!(kind, NameKind::Symbol | NameKind::Variable);
                        here.insert(
                            name,
                            may_define
                                && source::defines(text, start, form.len(), NameKind::Symbol)
                                && bare[start] != b' ',
                        );
                    }
                }
            });
            (path, here)
        });
        let mut mentions = Self::default();
        for (path, here) in found {
            for (name, defines) in here {
                mentions.0.entry(name.to_string()).or_default().push(Mention { path: path.to_string(), defines });
            }
        }
        mentions
    }

    pub fn of(&self, name: &str) -> &[Mention] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The files that define a name. Tests count only where nothing else does.
    pub fn homes_of(&self, name: &str) -> Vec<&str> {
        let homes = self.of(name).iter().filter(|mention| mention.defines).map(|mention| mention.path.as_str());
        let (tests, others): (Vec<&str>, Vec<&str>) = homes.partition(|path| source::is_test(path));
        if others.is_empty() { tests } else { others }
    }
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
