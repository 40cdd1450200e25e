//! Which of today's files have each of the names that the pages cite: one pass over the tree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::comments::Regions;
use super::declarations::{Sign, Site};
use super::word_search::WordSearch;
use super::{Name, NameKind, Project, source};
use crate::text::markdown::covering;
use crate::text::{FileKind, Role, paths};

/// With more candidates a name has no one home, and none of them is parsed.
const MOST_TO_PARSE: usize = 8;

#[derive(Clone)]
pub struct Mention {
    pub path: Arc<str>,
    is_in_test: bool,
    sighting: Sighting,
}

impl Mention {
    pub fn looks_like_definition(&self) -> bool {
        self.sighting.sign == Sign::Likely
    }
}

/// How a name stands in one file.
#[derive(Clone, Copy)]
struct Sighting {
    /// Of a definition.
    sign: Sign,
    is_only_in_strings: bool,
}

#[derive(Default)]
pub struct Mentions {
    by_name: HashMap<Name, Vec<Mention>>,
    /// A module, a test or a script goes by the name of its file.
    files_by_stem: HashMap<String, String>,
    /// The extensions of the source files that could not be read.
    unread: HashSet<Option<String>>,
    /// Nothing could be searched.
    has_failed: bool,
}

/// A way to spell some of the names.
struct Spelling<'a> {
    text: String,
    names: Vec<&'a Name>,
}

impl Mentions {
    pub fn find(project: &Project, names: &BTreeSet<Name>) -> Self {
        let mut mentions = Self::default();
        let spellings = spellings_of(names);
        let words = Vec::from_iter(spellings.iter().map(|spelling| spelling.text.as_str()));
        if names.is_empty() {
            return mentions;
        }
        let Some(search) = WordSearch::for_words(&words) else { return Self { has_failed: true, ..mentions } };
        let in_submodules = project.submodule_files.iter().flatten().filter(|path| source::is_source(path));
        let files = Vec::from_iter(project.sources().chain(in_submodules.map(String::as_str)));
        for file in project.in_each(&files, |path, text| sightings_in(path, text, &search, &spellings)) {
            let Some(sightings) = file.answer else {
                mentions.unread.insert(paths::extension(file.path).map(String::from));
                continue;
            };
            let is_in_test = !sightings.is_empty() && source::is_test(file.path);
            let path = Arc::<str>::from(file.path);
            for (name, sighting) in sightings {
                let mention = Mention { path: path.clone(), is_in_test, sighting };
                match mentions.by_name.get_mut(name) {
                    Some(known) => known.push(mention),
                    None => drop(mentions.by_name.insert(name.clone(), vec![mention])),
                }
            }
        }
        let dead =
            mentions.by_name.par_iter().filter(|(name, found)| is_only_in_messages_of_tests(project, name, found));
        for name in dead.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            mentions.by_name.remove(&name);
        }
        let missing = names.iter().filter(|name| !mentions.by_name.contains_key(name));
        mentions.files_by_stem = files_by_stem(project, &missing.map(|name| name.text.as_str()).collect());
        mentions
    }

    pub fn of(&self, name: &Name) -> &[Mention] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn files_with(&self, name: &Name) -> Vec<&str> {
        self.of(name).iter().map(|mention| &*mention.path).collect()
    }

    /// The file that best shows a name to be there; `None` where it is missing.
    pub fn place_of(&self, name: &Name) -> Option<&str> {
        let best = self.candidates(name).first().map(|mention| &*mention.path);
        best.or_else(|| Some(&*self.of(name).first()?.path)).or_else(|| Some(self.files_by_stem.get(&name.text)?))
    }

    /// The files that may define a name, by the look of their lines. Tests count only where nothing else does.
    pub fn candidates(&self, name: &Name) -> Vec<&Mention> {
        let rank = |mention: &Mention| (mention.sighting.sign, !mention.is_in_test);
        let best = self.of(name).iter().map(rank).max().filter(|(sign, _)| *sign > Sign::None);
        self.of(name).iter().filter(|mention| Some(rank(mention)) == best).collect()
    }

    /// The files that define a name. Tests count only where nothing else does.
    pub fn homes_of(&self, project: &Project, name: &Name) -> Vec<&str> {
        for (sign, is_in_test) in [(Sign::Likely, false), (Sign::Possible, false), (Sign::Likely, true)] {
            let is_of_rank = |mention: &&Mention| mention.sighting.sign == sign && mention.is_in_test == is_in_test;
            let mut homes = Vec::from_iter(self.of(name).iter().filter(is_of_rank).map(|mention| &*mention.path));
            if homes.len() <= MOST_TO_PARSE {
                homes.retain(|path| project.code(path).is_some_and(|code| code.defines(&name.text)));
            } else if sign == Sign::Possible {
                homes.clear();
            }
            if !homes.is_empty() {
                return homes;
            }
        }
        Vec::new()
    }

    /// Whether what left a file may now stand in one of its kind that could not be read.
    pub fn may_miss_what_left(&self, project: &Project, file: &str) -> bool {
        self.has_failed
            || project.may_encrypt(file)
            || project.submodule_files.is_none()
            || self.unread.contains(&paths::extension(file).map(String::from))
    }
}

fn spellings_of(names: &BTreeSet<Name>) -> Vec<Spelling<'_>> {
    let mut by_text: BTreeMap<String, Vec<&Name>> = BTreeMap::new();
    for name in names {
        for spelling in name.spellings() {
            by_text.entry(spelling).or_default().push(name);
        }
    }
    by_text.into_iter().map(|(text, names)| Spelling { text, names }).collect()
}

fn sightings_in<'a>(
    path: &str,
    text: &[u8],
    search: &WordSearch,
    spellings: &[Spelling<'a>],
) -> HashMap<&'a Name, Sighting> {
    let mut sightings = HashMap::<&Name, Sighting>::default();
    let kind = FileKind::of(path);
    if source::is_binary(text) || (text.len() > source::MOST_SOURCE_BYTES && kind.role != Role::Code) {
        return sightings;
    }
    let regions = std::cell::LazyCell::new(|| Regions::of(path, text));
    let is_test = std::cell::LazyCell::new(|| source::is_test(path));
    for hit in search.hits_in(text) {
        let spelling = &spellings[hit.word];
        for &name in &spelling.names {
            let known = sightings.get(name).copied();
            if !name.is_identifier() {
                // A flag or a subcommand is often written down only in a comment or a string.
                if !hit.is_in_compound {
                    sightings.insert(name, Sighting { sign: Sign::None, is_only_in_strings: false });
                }
                continue;
            }
            if known.is_some_and(|known| known.sign == Sign::Likely) {
                continue;
            }
            // `# PORT=80` in a sample of the settings shows that the variable is read.
            let is_in_comment = covering(&regions.comments, hit.start).is_some();
            if is_in_comment && (name.kind == NameKind::Symbol || kind.language.is_some()) {
                continue;
            }
            let string = covering(&regions.strings, hit.start);
            // A test sets a variable by a string that is little more than its name.
            let is_setting =
                name.kind == NameKind::Variable && string.is_some_and(|range| !text[range.clone()].contains(&b' '));
            let is_in_message = string.is_some() && !is_setting;
            if is_in_message && *is_test {
                continue;
            }
            let sign = match string.is_some() || is_in_comment {
                true => Sign::None,
                false => Site::at(text, hit.start, spelling.text.len()).sign(kind.language.is_some()),
            };
            let merged = Sighting {
                sign: known.map_or(sign, |known| known.sign.max(sign)),
                is_only_in_strings: is_in_message && known.is_none_or(|known| known.is_only_in_strings),
            };
            sightings.insert(name, merged);
        }
    }
    sightings
}

/// Files of tests are known by their name. A test that stands among the code takes a parser to find.
fn is_only_in_messages_of_tests(project: &Project, name: &Name, mentions: &[Mention]) -> bool {
    let is_only_in_tests = |mention: &Mention| {
        project.code(&mention.path).is_some_and(|code| code.places_of(&name.text).all(|at| code.is_in_test(at)))
    };
    mentions.len() <= MOST_TO_PARSE
        && mentions.iter().all(|mention| mention.sighting.is_only_in_strings)
        && mentions.iter().all(is_only_in_tests)
}

fn files_by_stem(project: &Project, stems: &HashSet<&str>) -> HashMap<String, String> {
    let mut files = HashMap::default();
    for path in project.sources() {
        for stem in path.split('/').filter_map(|part| part.split('.').next()).filter(|stem| stems.contains(stem)) {
            files.insert(stem.to_string(), path.to_string());
        }
    }
    files
}
