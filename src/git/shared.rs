//! A repository that several threads read. A handle of git2 cannot be shared, so each thread opens its own.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use thread_local::ThreadLocal;

use super::{Repo, config};
use crate::error::Result;

pub struct SharedRepo {
    git_dir: PathBuf,
    pub root: PathBuf,
    config: Arc<OnceLock<config::Config>>,
    handles: ThreadLocal<Repo>,
}

impl SharedRepo {
    pub fn of(repo: Repo) -> Self {
        let git_dir = repo.own.clone();
        let shared =
            Self { git_dir, root: repo.root.clone(), config: repo.config.clone(), handles: ThreadLocal::new() };
        shared.handles.get_or(|| repo);
        shared
    }

    /// This thread's handle.
    pub fn get(&self) -> Result<&Repo> {
        self.handles.get_or_try(|| Ok(Repo { config: self.config.clone(), ..Repo::open(&self.git_dir, &self.root)? }))
    }
}
