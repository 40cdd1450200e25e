//! The project's main line. A store with a repository of its own serves every branch, so only the trunk is proof for it.

use super::Project;
use crate::error::{Error, Result};
use crate::git::{Id, Repo};
use crate::store::Place;
use crate::text::paths;

pub struct Trunk {
    pub name: String,
    /// The newer of its local and its remote form; both where they have diverged.
    pub tips: Vec<Id>,
    pub repo: Repo,
}

impl Trunk {
    /// `None` where the store travels with the code, or the project has no history.
    pub fn of(place: &Place) -> Result<Option<Self>> {
        // A project that cannot be opened proves nothing, and each audit says so.
        let Some(Ok(Some(repo))) = place.project.as_deref().map(Repo::around) else { return Ok(None) };
        if place.repository()?.is_some_and(|(own, _)| own.shared_dir() == repo.shared_dir()) {
            return Ok(None);
        }
        Self::in_project(place, repo)
    }

    /// The project's trunk, wherever the memory is kept.
    pub fn in_project(place: &Place, repo: Repo) -> Result<Option<Self>> {
        let chosen = &place.settings.trunk;
        let current = repo.branch()?.map(|name| name.trim_start_matches("refs/heads/").to_string());
        let names = match chosen.is_empty() {
            true => [repo.default_branch()?, Some("main".into()), Some("master".into()), current]
                .into_iter()
                .flatten()
                .collect(),
            false => vec![chosen.clone()],
        };
        for name in names {
            let tips = newest(&repo, &repo.tips_of(&name)?)?;
            if !tips.is_empty() {
                return Ok(Some(Self { name, tips, repo }));
            }
        }
        if chosen.is_empty() {
            return Ok(None);
        }
        let cause = format!("the setting `trunk` is {chosen}, and {} has no such branch", repo.root.display());
        Err(Error::new(cause, "correct the setting, or fetch that branch"))
    }

    pub fn has(&self, commit: Id) -> Result<bool> {
        Ok(self.repo.commits_beyond(&[commit], &self.tips)?.is_empty())
    }

    /// Whether the checkout is on another branch, or on none.
    pub fn is_left(&self) -> Result<bool> {
        let branch = self.repo.branch()?.unwrap_or_default();
        Ok(branch.strip_prefix("refs/heads/").is_none_or(|branch| !paths::ends_with(&self.name, branch)))
    }

    /// Whether the checkout is the trunk, and nothing more.
    pub fn is_checked_out(&self) -> Result<bool> {
        Ok(self.repo.head()?.is_some_and(|head| self.tips.contains(&head)) && self.repo.uncommitted("")?.is_empty())
    }

    /// The project at each tip.
    pub fn projects(&self, place: &Place) -> Result<Vec<Project>> {
        self.tips.iter().map(|tip| Project::at(place, self.repo.reopen()?, *tip)).collect()
    }
}

/// Those of the commits that no other has in its history.
fn newest(repo: &Repo, commits: &[Id]) -> Result<Vec<Id>> {
    let mut newest = Vec::new();
    for commit in commits {
        let others = Vec::from_iter(commits.iter().copied().filter(|other| other != commit));
        if others.is_empty() || !repo.commits_beyond(&[*commit], &others)?.is_empty() {
            newest.push(*commit);
        }
    }
    Ok(newest)
}
