//! What git knows of a store that its files do not show.

use foldhash::HashSet;

use super::place::Place;
use crate::error::Result;
use crate::git::Mark;
use crate::text::paths;

#[derive(Default)]
pub struct Tracking {
    /// The notes that git ignores.
    pub private: HashSet<String>,
    /// Files and folders that may be there and cannot be read: outside a sparse checkout, or in a submodule.
    pub unread: HashSet<String>,
}

impl Tracking {
    /// `files` are those on disk, sorted.
    pub fn of(place: &Place, files: &[String]) -> Result<Self> {
        let mut tracking = Self::default();
        // The notes of a repository that cannot be opened can still be looked at; no command writes there.
        let Ok(Some((repo, prefix))) = place.repository() else { return Ok(tracking) };
        if let Some(instructions) = &place.instructions {
            tracking.private.extend(instructions.ignored.clone());
            return Ok(tracking);
        }
        if !place.root.is_dir() {
            return Ok(tracking);
        }
        let known = repo.known_files(&prefix, true)?;
        for file in files.iter().filter(|file| !known.contains_key(&paths::join(&prefix, file))) {
            if place.is_memory(file) && repo.ignores(&paths::join(&prefix, file))? {
                tracking.private.insert(file.clone());
            }
        }
        for (path, mark) in &known {
            let Some(path) = paths::below(path, &prefix) else { continue };
            let is_absent = files.binary_search_by(|file| file.as_str().cmp(path)).is_err();
            // Git lists a submodule as a file.
            if is_absent && (*mark == Some(Mark::SkipWorktree) || place.root.join(path).is_dir()) {
                tracking.unread.insert(path.trim_end_matches('/').to_string());
            }
        }
        Ok(tracking)
    }

    /// Whether a path that is not on disk may exist all the same.
    pub fn may_have(&self, path: &str) -> bool {
        let is_near = |unread: &String| paths::below(unread, path).is_some() || paths::below(path, unread).is_some();
        self.unread.contains(path) || self.unread.contains(&format!("{path}.md")) || self.unread.iter().any(is_near)
    }
}
