//! What became of each path that the project once had.

mod renames;

use std::cell::{OnceCell, RefCell};
use std::time::Duration;

use foldhash::HashMap;

use super::by_name::ByName;
use super::cache;
use super::project::Project;
use crate::clock::Stopwatch;
use crate::git::{Id, Renames, Repo, Touch};
use crate::text::paths;

/// A pass that is quicker than this is not worth a file in the cache.
pub const WORTH_CACHING: Duration = Duration::from_millis(100);

const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
pub struct Past {
    /// Newest first.
    pub touches: Vec<Touch>,
    /// For each path, the places in `touches` that removed it, newest first.
    removals: HashMap<String, Vec<usize>>,
    by_name: OnceCell<ByName>,
    /// What git's rename detection said of each commit that was put to it.
    renames: RefCell<HashMap<Id, Renames>>,
    /// Why the history could not be read.
    pub failure: Option<String>,
}

pub struct Fate {
    pub commit: Id,
    /// The place in `touches` where it left its first path.
    pub when: usize,
    /// The last path that it had; a folder's ends in a slash.
    pub last: String,
    pub lives: bool,
}

impl Past {
    pub fn read(repo: &Repo, head: Id) -> Self {
        let watch = Stopwatch::start();
        // New commits can be put in front of the old only where no merge changes their order.
        let is_base = |tip: Id| {
            tip == head
                || (repo.contains(head, tip)
                    && repo
                        .list(&["--merges", "-1", &format!("{tip}..{head}"), "--"])
                        .is_ok_and(|merges| merges.is_empty()))
        };
        let (known, mut older) = cache::read_touches(&repo.root)
            .filter(|(tip, _)| is_base(*tip))
            .map_or((None, Vec::new()), |(tip, touches)| (Some(tip), touches));
        let mut touches = match if known == Some(head) { Ok(Vec::new()) } else { repo.touches(known, head) } {
            Ok(touches) => touches,
            Err(cause) => {
                return Self {
                    failure: Some(format!("the project's history cannot be read ({cause})")),
                    ..Self::default()
                };
            }
        };
        if touches.is_empty() {
            touches = older;
        } else {
            touches.append(&mut older);
        }
        if known != Some(head) && watch.has_run(WORTH_CACHING) {
            cache::write_touches(&repo.root, head, &touches);
        }
        let mut removals: HashMap<String, Vec<usize>> = HashMap::default();
        for (number, touch) in touches
            .iter()
            .enumerate()
            .filter(|(_, touch)| touch.new.is_none() && !super::source::is_installed(&touch.path))
        {
            removals.entry(touch.path.clone()).or_default().push(number);
        }
        Self { touches, removals, ..Self::default() }
    }

    /// How many files a commit changed.
    pub fn size_of(&self, commit: &str) -> usize {
        let first =
            commit.parse::<Id>().ok().and_then(|commit| self.touches.iter().position(|touch| touch.commit == commit));
        first.map_or(0, |first| self.same_commit(first).count())
    }

    pub fn removed_files(&self) -> impl Iterator<Item = &str> {
        self.removals.keys().map(String::as_str)
    }

    /// The removed files, and the folders that held them, that end with `tail`.
    pub fn ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        self.by_name.get_or_init(|| ByName::of(self.removed_files())).ending_with(tail)
    }

    /// What became of a file or a folder that is no longer there.
    pub fn fate(&self, project: &Project, path: &str) -> Option<Fate> {
        self.fate_of_file(project, path).or_else(|| self.fate_of_folder(project, path))
    }

    fn fate_of_file(&self, project: &Project, path: &str) -> Option<Fate> {
        let when = *self.removals.get(path)?.first()?;
        let (mut at, mut last) = (when, path.to_string());
        for _ in 0..LONGEST_CHAIN {
            let commit = self.touches[at].commit;
            let folder = paths::without_extension(&last);
            let renamed = self.renamed_to(project, at);
            // One new file in a folder of the old name is a rename; several are a split.
            let parts = self.added_with(at).filter(|added| paths::below(&added.path, folder).is_some()).count();
            if folder != last && parts > usize::from(renamed.is_some()) {
                if project.has_folder(folder) {
                    return Some(Fate { commit, when, last: format!("{folder}/"), lives: true });
                }
                if let Some(later) = self.fate_of_folder(project, folder).filter(|later| later.lives) {
                    return Some(Fate { when, ..later });
                }
            }
            let Some(next) = renamed else { break };
            last = next;
            match self.later_removal(&last, at) {
                _ if project.has_file(&last) => return Some(Fate { commit, when, last, lives: true }),
                Some(later) => at = later,
                None => break,
            }
        }
        Some(Fate { commit: self.touches[at].commit, when, last, lives: false })
    }

    /// A folder has moved if most of its last files went to one place.
    fn fate_of_folder(&self, project: &Project, folder: &str) -> Option<Fate> {
        let removed = self.removals.iter().filter(|(path, _)| paths::below(path, folder).is_some());
        let when = removed.filter_map(|(_, places)| places.first().copied()).min()?;
        let commit = self.touches[when].commit;
        let last_files: Vec<_> = self
            .same_commit(when)
            .filter(|touch| touch.new.is_none())
            .filter_map(|touch| Some((touch, paths::below(&touch.path, folder)?)))
            .take(50)
            .collect();
        let mut homes: Vec<String> = last_files
            .iter()
            .filter_map(|(touch, rest)| {
                let fate = self.fate_of_file(project, &touch.path).filter(|fate| fate.lives)?;
                let depth = rest.matches('/').count();
                paths::ancestors(fate.last.trim_end_matches('/')).nth(depth).map(String::from)
            })
            .collect();
        homes.sort();
        let home =
            homes.chunk_by(PartialEq::eq).find(|same| same.len() * 2 > last_files.len()).and_then(|same| same.first());
        Some(Fate { commit, when, lives: home.is_some(), last: format!("{}/", home.map_or(folder, String::as_str)) })
    }

    fn same_commit(&self, at: usize) -> impl Iterator<Item = &Touch> + Clone {
        let commit = self.touches[at].commit;
        let first = self.touches[..at].iter().rposition(|touch| touch.commit != commit).map_or(0, |other| other + 1);
        self.touches[first..].iter().take_while(move |touch| touch.commit == commit)
    }

    fn added_with(&self, at: usize) -> impl Iterator<Item = &Touch> + Clone {
        self.same_commit(at).filter(|touch| touch.old.is_none() && touch.new.is_some())
    }
}
