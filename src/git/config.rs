//! Settings as the `git` program sees them, with every include and the environment.

use std::path::{Path, PathBuf};

use super::{Repo, program};
use crate::error::Result;
use crate::folders;

/// Keys and values in git's order, so the last of a key counts.
pub(super) struct Config(Vec<(String, String)>);

impl Config {
    pub fn all<'a>(&'a self, key: &str) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().filter(move |(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).next_back()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| git2::Config::parse_bool(value) == Ok(true))
    }

    /// The name and value of each `section.<name>.key`.
    pub fn each<'a>(&'a self, section: &'a str, key: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().filter_map(move |(known, value)| {
            let (name, last) = known.strip_prefix(section)?.strip_prefix('.')?.rsplit_once('.')?;
            (last == key).then_some((name, value.as_str()))
        })
    }
}

impl Repo {
    pub(super) fn config(&self) -> Result<&Config> {
        if let Some(config) = self.config.get() {
            return Ok(config);
        }
        let listing = self.run(&["config", "--list", "-z"])?;
        let pairs = program::fields(&listing).map(|pair| {
            let (key, value) = pair.split_once('\n').unwrap_or((&pair, "true"));
            (key.to_string(), value.to_string())
        });
        Ok(self.config.get_or_init(|| Config(pairs.collect())))
    }

    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        if self.config()?.get(key) != Some(value) {
            self.run(&["config", "--local", "--replace-all", key, value])?;
        }
        Ok(())
    }

    /// Whether old versions of files were left out of the clone. Leaving out only large files takes no proof away.
    pub fn is_partial(&self) -> Result<bool> {
        let spares_source = |filter: &str| {
            let limit = filter.strip_prefix("blob:limit=").and_then(|size| git2::Config::parse_i64(size).ok());
            limit.is_some_and(|size| size >= 100_000)
        };
        Ok(self.config()?.each("remote", "partialclonefilter").any(|(_, filter)| !spares_source(filter)))
    }

    /// The folder of this repository's own hooks; `None` where `core.hooksPath` points elsewhere.
    pub fn hooks_dir(&self) -> Result<Option<PathBuf>> {
        let own = self.shared_dir().join("hooks");
        let is_own = |set: &str| folders::real(&self.root.join(Path::new(set))) == own;
        Ok(self.config()?.get("core.hookspath").is_none_or(is_own).then_some(own))
    }
}
