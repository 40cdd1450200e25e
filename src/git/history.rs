//! Questions about history. What we write and push goes by the true parents; what we prove goes by history as the
//! user sees it, with replacements.

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Commit, Id, Repo, parse_id, program};
use crate::error::Result;

/// The files that a commit renamed, by their old path.
pub type Renames = HashMap<String, Rename>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rename {
    pub new_path: String,
    /// In percent.
    pub likeness: u8,
}

impl Repo {
    /// The commits that `rev-list` gives for these arguments, newest first.
    pub fn list(&self, arguments: &[&str]) -> Result<Vec<Commit>> {
        let listing = program::text(self.git().args(["rev-list", "--date-order"]).args(arguments), &[])?;
        listing.lines().map(|line| self.commit(parse_id(line)?)).collect()
    }

    /// The history of `tips` that none of `known` has, newest first. One of `known` may be missing here.
    pub fn commits_beyond(&self, tips: &[Id], known: &[Id]) -> Result<Vec<Commit>> {
        let lines = tips.iter().map(|tip| format!("{tip}\n")).chain(known.iter().map(|known| format!("^{known}\n")));
        let arguments = ["rev-list", "--date-order", "--ignore-missing", "--stdin"];
        let listing = program::text(self.git().args(arguments), lines.collect::<String>().as_bytes())?;
        listing.lines().map(|line| self.commit(parse_id(line)?)).collect()
    }

    /// How many commits `after` has that `before` lacks, apart from merges.
    pub fn count_commits(&self, before: Option<Id>, after: Id) -> Result<usize> {
        let range = before.map_or(after.to_string(), |before| format!("{before}..{after}"));
        Ok(program::text(self.git().args(["rev-list", "--no-merges", &range, "--"]), &[])?.lines().count())
    }

    pub fn merge_base(&self, one: Id, other: Id) -> Result<Option<Id>> {
        if one == other {
            return Ok(Some(one));
        }
        self.flush()?;
        let done = program::attempt(self.git().args(["merge-base", &one.to_string(), &other.to_string()]), &[])?;
        if done.status.code() == Some(1) && done.stderr.is_empty() {
            return Ok(None);
        }
        parse_id(String::from_utf8_lossy(&program::succeeded(done)?).trim()).map(Some)
    }

    /// Whether `ancestor` is `commit` or in its history.
    pub fn contains(&self, commit: Id, ancestor: Id) -> Result<bool> {
        Ok(self.merge_base(commit, ancestor)? == Some(ancestor))
    }

    /// The full names of the local branches that have a commit.
    pub fn branches_with(&self, commit: Id) -> Result<Vec<String>> {
        let arguments = ["for-each-ref", "--format=%(refname)", "--contains", &commit.to_string(), "refs/heads/"];
        Ok(program::text(self.git().args(arguments), &[])?.lines().map(String::from).collect())
    }

    /// Changes when a graft or a replacement gives commits another history.
    pub fn replacements(&self) -> Result<String> {
        let mut state = std::fs::read_to_string(self.shared_dir().join("info/grafts")).unwrap_or_default();
        for name in self.refs_under("refs/replace/")? {
            state += &format!("{name} {:?}\n", self.target(&name)?);
        }
        Ok(state)
    }

    /// What git's rename detection says of each commit, leaving the `unread` paths out of it.
    pub fn renames(&self, commits: &[Id], unread: &[&str]) -> Result<HashMap<Id, Renames>> {
        let excluded: Vec<String> = unread.iter().map(|path| format!(":(exclude,literal){path}")).collect();
        let mut flags = vec!["-m", "-M", "-l3000", "--name-status", "--diff-filter=R", "--"];
        flags.extend(excluded.iter().map(String::as_str));
        Ok(self.diff_each(commits, &flags)?.iter().flat_map(|output| read_renames(output)).collect())
    }

    /// The output of `git diff-tree` for the commits, in their order. They are shared among one process for each core.
    pub(super) fn diff_each(&self, commits: &[Id], flags: &[&str]) -> Result<Vec<Vec<u8>>> {
        let mut jobs = Vec::new();
        for share in commits.chunks(commits.len().div_ceil(rayon::current_num_threads()).max(1)) {
            let mut command = self.as_seen();
            command.args(["diff-tree", "--stdin", "-z", "--no-ext-diff", "--ignore-submodules=none", "--always", "-r"]);
            command.args(flags);
            jobs.push((command, String::from_iter(share.iter().map(|commit| format!("{commit}\n")))));
        }
        jobs.into_par_iter().map(|(mut command, input)| program::output(&mut command, input.as_bytes())).collect()
    }
}

fn read_renames(output: &[u8]) -> HashMap<Id, Renames> {
    let mut all = HashMap::<Id, Renames>::default();
    let mut commit = None;
    let mut fields = program::fields(output);
    while let Some(field) = fields.next() {
        if let Some(likeness) = field.strip_prefix('R') {
            if let (Some(commit), Some(old), Some(new)) = (commit, fields.next(), fields.next()) {
                let rename = Rename { new_path: new.into_owned(), likeness: likeness.parse().unwrap_or(0) };
                all.entry(commit).or_default().insert(old.into_owned(), rename);
            }
        } else if let Ok(id) = parse_id(field.trim()) {
            all.entry(id).or_default();
            commit = Some(id);
        }
    }
    all
}
