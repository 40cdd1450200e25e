//! The change to the code that a command looks at: a range of commits, or what is staged.

use foldhash::HashSet;

use crate::change::Diff;
use crate::error::{Error, Result};
use crate::folders;
use crate::git::{Id, Repo, Staged};
use crate::project::Project;
use crate::store::{Page, Place};

pub struct Range {
    pub before: Option<Id>,
    pub after: Id,
    /// As the user spelled it; `None` for what is staged.
    pub name: Option<String>,
    commits: usize,
    repo: Repo,
    staged: Option<Staged>,
}

impl Range {
    /// `None` where no range is named, and nothing is staged.
    pub fn of(place: &Place, name: Option<&str>) -> Result<Option<Self>> {
        let repo = place.project.as_deref().map(Repo::around).transpose()?.flatten();
        let cause = "the store has no project under git, so there is no change to look at";
        let repo = repo.ok_or_else(|| Error::new(cause, "name it with --project DIR"))?;
        let Some(name) = name else {
            let Some(staged) = repo.staged_as_commit()? else { return Ok(None) };
            let (before, after) = (repo.head()?, staged.commit);
            return Ok(Some(Self { before, after, name: None, commits: 1, repo, staged: Some(staged) }));
        };
        let (before, after) = ends_of(&repo, name)?;
        let commits = repo.count_commits(before, after)?;
        Ok(Some(Self { before, after, name: Some(name.to_string()), commits, repo, staged: None }))
    }

    /// The repository that has both ends.
    pub fn repo(&self) -> &Repo {
        self.staged.as_ref().map_or(&self.repo, |staged| &staged.repo)
    }

    /// `project` is at the later end.
    pub fn diff(&self, project: &Project) -> Result<Diff> {
        Diff::between(project, self.repo(), self.before, self.after, self.commits)
    }

    /// The digests of a page's statements before the change, if the change itself wrote to the page.
    pub fn statements_before(&self, place: &Place, page: &Page) -> Result<Option<HashSet<String>>> {
        let repo = self.repo();
        let Some(path) = folders::relative(&place.root.join(&page.path), &repo.root) else { return Ok(None) };
        let old = repo.entry(repo.tree_of(self.before)?, &path)?;
        if old == repo.entry(repo.tree_of(Some(self.after))?, &path)? {
            return Ok(None);
        }
        let before = page.with_bytes(&repo.read_entry(&path, old)?);
        Ok(Some(before.statements().map(|statement| statement.digest()).collect()))
    }
}

fn ends_of(repo: &Repo, range: &str) -> Result<(Option<Id>, Id)> {
    let deepen = "a shallow clone lacks history: git fetch --unshallow";
    let resolve = |name: &str| {
        let commit = repo.resolve(if name.is_empty() { "HEAD" } else { name });
        let next = "give a range such as origin/main...HEAD; a shallow clone may have to fetch it";
        commit.ok_or_else(|| Error::new(format!("{name} is not a commit of the project"), next))
    };
    let (from, to) = range.split_once("...").or(range.split_once("..")).unwrap_or((range, ""));
    let (from, to) = (resolve(from)?, resolve(to)?);
    // `impact HEAD` can only mean the last commit.
    let before = match from == to && !range.contains("..") {
        true => repo.list(&["-n", "2", "--first-parent", &to.to_string(), "--"])?.get(1).map(|parent| parent.id),
        false => repo.merge_base(from, to)?,
    };
    if before.is_none() && repo.is_shallow() {
        return Err(Error::new(format!("this clone does not have the commit that {range} starts from"), deepen));
    }
    Ok((before, to))
}
