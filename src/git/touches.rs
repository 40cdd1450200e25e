//! Every change to a file in a history, as `git diff-tree -r -c` would list it.

use foldhash::HashMap;

use super::history::on_own_threads;
use super::{Change, Entry, Id, Repo};
use crate::error::Result;

/// One commit's change to one file.
#[derive(Clone)]
pub struct Touch {
    pub commit: Id,
    pub path: String,
    pub old: Option<Id>,
    pub new: Option<Id>,
}

/// Below this many commits a second thread costs more than it saves.
const COMMITS_PER_THREAD: usize = 400;

/// Each thread has a cache of its own.
const MOST_THREADS: usize = 4;

/// One folder as a commit has it, and as each of its parents does.
struct Step {
    /// The commit's place in the history.
    age: usize,
    commit: Id,
    tree: Option<Id>,
    bases: Vec<Option<Id>>,
}

impl Repo {
    /// Every change in the history of `tip` that `known` lacks, newest first.
    /// A merge counts only for what it changes against all of its parents.
    pub fn touches(&self, known: Option<Id>, tip: Id) -> Result<Vec<Touch>> {
        let range = known.map_or(tip.to_string(), |known| format!("{known}..{tip}"));
        // Git knows the order, and the parents as grafts and replacements have them.
        let listing = self.ask(&["rev-list", "--date-order", "--parents", &range, "--"], &[])?;
        let commits: Vec<&str> = listing.lines().collect();
        let share = commits.len().div_ceil(rayon::current_num_threads().min(MOST_THREADS)).max(COMMITS_PER_THREAD);
        let (open, mut touches) = (self.opener(), Vec::new());
        for part in on_own_threads(commits.chunks(share), |commits| open()?.touches_of(commits)) {
            touches.extend(part?.into_iter().map(|(_, touch)| touch));
        }
        Ok(touches)
    }

    /// Each touch with its commit's age. It goes folder by folder: a folder's versions are cheap to read in a row.
    fn touches_of(&self, commits: &[&str]) -> Result<Vec<(usize, Touch)>> {
        let roots = commits.iter().enumerate().map(|(age, line)| self.step_of(age, line));
        let (mut folders, mut touches) = (vec![(String::new(), roots.collect::<Result<Vec<_>>>()?)], Vec::new());
        let id = |entry: Option<Entry>| entry.map(|entry| entry.id);
        while let Some((folder, steps)) = folders.pop() {
            let mut below: HashMap<String, Vec<Step>> = HashMap::default();
            for Step { age, commit, tree, bases } in steps {
                let mut by_base = bases.into_iter().map(|base| self.changed_rows(&folder, base, tree));
                let changes = by_base.next().transpose()?.unwrap_or_default();
                let others = by_base.map(|changes| changes.map(old_by_path)).collect::<Result<Vec<_>>>()?;
                for change in changes {
                    let (key, old, new) = (key_of(&change), id(change.old), id(change.new));
                    let olds = others.iter().map(|olds| olds.get(&key).copied().map(id));
                    match (olds.collect::<Option<Vec<_>>>(), key) {
                        (Some(olds), (path, true)) => {
                            let bases = std::iter::once(old).chain(olds).collect();
                            below.entry(path).or_default().push(Step { age, commit, tree: new, bases });
                        }
                        (Some(_), (path, false)) => touches.push((age, Touch { commit, path, old, new })),
                        (None, _) => {}
                    }
                }
            }
            folders.extend(below);
        }
        touches.sort_unstable_by(|(age, touch), (other_age, other)| (age, &touch.path).cmp(&(other_age, &other.path)));
        Ok(touches)
    }

    /// `line` names a commit and then its parents.
    fn step_of(&self, age: usize, line: &str) -> Result<Step> {
        let (commit, parents) = line.split_once(' ').unwrap_or((line, ""));
        let (commit, parents) = (commit.parse()?, parents.split_whitespace());
        let mut bases = parents.map(|parent| self.tree_named_in(parent.parse()?)).collect::<Result<Vec<_>>>()?;
        bases.resize(bases.len().max(1), None);
        Ok(Step { age, commit, tree: self.tree_named_in(commit)?, bases })
    }

    /// As `tree_of`, reading no more of the commit than its first line.
    fn tree_named_in(&self, commit: Id) -> Result<Option<Id>> {
        let raw = self.read_shared(commit)?;
        let named = raw.strip_prefix(b"tree ").and_then(|rest| str::from_utf8(rest.get(..40)?).ok()?.parse().ok());
        named.map_or_else(|| self.tree_of(Some(commit)), |tree| Ok(Some(tree)))
    }
}

fn key_of(change: &Change) -> (String, bool) {
    (change.path.clone(), change.is_of_folder())
}

fn old_by_path(changes: Vec<Change>) -> HashMap<(String, bool), Option<Entry>> {
    changes.iter().map(|change| (key_of(change), change.old)).collect()
}
