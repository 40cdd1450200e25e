//! What `.gitattributes` says of a path, also where a commit that is not checked out yet says it.

use std::sync::Arc;

use foldhash::HashMap;

use super::dialogue::Dialogue;
use super::{Id, Repo, program};
use crate::error::Result;
use crate::text::paths;

const LFS: &str = "lfs";

const NAMES: [&str; 6] = ["filter", "diff", "working-tree-encoding", "ident", "text", "eol"];

/// Each value is `None` where it is unspecified or unset.
#[derive(Clone, Default)]
pub struct Attributes {
    /// Only one that the user has configured, since git runs no other.
    pub filter: Option<String>,
    pub diff: Option<String>,
    /// The filter is named by a commit, and not yet by the working tree.
    pub(super) is_coming: bool,
    /// Git changes more than line ends on the way in or out.
    pub(super) is_converted: bool,
    pub(super) text: Option<String>,
    pub(super) eol: Option<String>,
}

#[derive(Default)]
pub(super) struct Lookup {
    known: HashMap<String, Arc<Attributes>>,
    on_disk: Option<Dialogue>,
    coming: Vec<Coming>,
}

/// A staging area that holds only the attribute files which a tree changes.
struct Coming {
    dialogue: Option<Dialogue>,
    folder: tempfile::TempDir,
}

impl Repo {
    fn filters(&self) -> Result<impl Iterator<Item = &str>> {
        let config = self.config()?;
        Ok(["clean", "smudge", "process"].into_iter().flat_map(|key| config.each("filter", key)).map(|(name, _)| name))
    }

    pub fn has_filters(&self) -> Result<bool> {
        Ok(self.filters()?.next().is_some())
    }

    pub fn may_encrypt(&self) -> Result<bool> {
        Ok(self.filters()?.any(|filter| filter != LFS))
    }

    /// The filter that may encrypt a path. That of Git LFS only stores it elsewhere.
    pub fn cipher_of(&self, path: &str) -> Result<Option<String>> {
        if !self.has_filters()? {
            return Ok(None);
        }
        Ok(self.attributes(path)?.filter.clone().filter(|filter| filter != LFS))
    }

    /// Whether the working tree's own attributes give a path a filter.
    pub fn is_filtered_on_disk(&self, path: &str) -> Result<bool> {
        self.attributes(path).map(|attributes| attributes.filter.is_some() && !attributes.is_coming)
    }

    /// Whether Git LFS uploads a path's text when its pointer is pushed.
    pub fn is_sent_beside(&self, path: &str) -> Result<bool> {
        Ok(self.has_filters()? && paths::is_markdown(path) && self.attributes(path)?.filter.as_deref() == Some(LFS))
    }

    pub fn attributes(&self, path: &str) -> Result<Arc<Attributes>> {
        let lookup = &mut *self.attributes.borrow_mut();
        if let Some(known) = lookup.known.get(path) {
            return Ok(known.clone());
        }
        let mut found = self.ask_attributes(&mut lookup.on_disk, None, path)?;
        for Coming { dialogue, folder } in &mut lookup.coming {
            if found.filter.is_none() {
                let coming = self.ask_attributes(dialogue, Some(folder), path)?;
                if coming.filter.is_some() {
                    found = Attributes { is_coming: true, ..coming };
                }
            }
        }
        Ok(lookup.known.entry(path.to_string()).or_insert(Arc::new(found)).clone())
    }

    fn ask_attributes(
        &self,
        dialogue: &mut Option<Dialogue>,
        staging: Option<&tempfile::TempDir>,
        path: &str,
    ) -> Result<Attributes> {
        let command = || {
            let mut command = staging.map_or_else(|| self.git(), |folder| self.with_staging_in(folder));
            command.args(["check-attr", "--stdin", "-z"]).args(staging.map(|_| "--cached")).args(NAMES);
            command
        };
        let answer = Dialogue::ask(dialogue, command, path, NAMES.len() * 3)?;
        let [filter, diff, encoding, ident, text, eol] = std::array::from_fn(|number| {
            answer.get(number * 3 + 2).filter(|value| !["unspecified", "unset"].contains(&value.as_str())).cloned()
        });
        let config = self.config()?;
        let is_configured = |name: &String| {
            ["clean", "smudge", "process", "required"]
                .iter()
                .any(|key| config.get(&format!("filter.{name}.{key}")).is_some())
        };
        let filter = filter.filter(is_configured);
        let is_converted = filter.is_some() || encoding.is_some() || ident.is_some();
        Ok(Attributes { filter, diff, is_coming: false, is_converted, text, eol })
    }

    /// From now on, a filter that `tree` gives to a path counts as if that tree were checked out.
    pub fn expect_attributes(&self, tree: Option<Id>) -> Result<()> {
        if !self.has_filters()? {
            return Ok(());
        }
        let mut files = self.changes(self.tree_of(self.head()?)?, tree)?;
        files.retain(|change| paths::name(&change.path) == ".gitattributes" && change.new.is_some());
        if files.is_empty() {
            return Ok(());
        }
        self.flush()?;
        let folder = super::scratch_folder()?;
        let mut command = self.with_staging_in(&folder);
        program::output(command.args(["update-index", "-z", "--index-info"]), &self.index_rows(&files)?)?;
        let mut lookup = self.attributes.borrow_mut();
        lookup.known.clear();
        lookup.coming.push(Coming { dialogue: None, folder });
        Ok(())
    }

    /// For when attribute or ignore files have changed on disk.
    pub fn forget_rules(&self) {
        let mut lookup = self.attributes.borrow_mut();
        lookup.known.clear();
        lookup.on_disk = None;
        self.ignore_rules.take();
    }

    fn with_staging_in(&self, folder: &tempfile::TempDir) -> std::process::Command {
        let mut command = self.git();
        command.env("GIT_INDEX_FILE", folder.path().join("index"));
        for setting in ["core.splitIndex", "core.sparseCheckout", "core.fsmonitor"] {
            command.args(["-c", &format!("{setting}=false")]);
        }
        command
    }
}
