//! The paths that `exclude` and `include` name.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobMatcher};

use crate::error::{Error, Result};
use crate::text::{diff, paths};

#[derive(Clone, Default)]
pub struct Globs(Vec<Glob>);

#[derive(Clone)]
struct Glob {
    spelled: String,
    /// The file and line that have it.
    origin: String,
    /// It is from the user's own settings, which serve every project.
    is_for_all: bool,
    matcher: GlobMatcher,
}

/// As in `.gitignore`, a glob without a slash inside it matches in any folder.
fn compile(spelled: &str) -> Result<GlobMatcher, globset::Error> {
    let inner = spelled.trim_end_matches('/');
    let glob = match inner.contains('/') {
        true => inner.trim_start_matches("./").trim_start_matches('/').to_string(),
        false => format!("**/{inner}"),
    };
    Ok(GlobBuilder::new(&glob).literal_separator(true).build()?.compile_matcher())
}

impl Glob {
    fn has(&self, path: &str) -> bool {
        self.matcher.is_match(path) || paths::ancestors(path).any(|folder| self.matcher.is_match(folder))
    }
}

impl Globs {
    pub(super) fn add(&mut self, spelled: &str, origin: String, is_for_all: bool) -> Result<()> {
        let matcher = compile(spelled).map_err(|cause| {
            let mended = [format!("{spelled}}}"), spelled.replace(['[', ']', '{', '}'], ""), globset::escape(spelled)];
            let nearest = mended.into_iter().find(|glob| compile(glob).is_ok()).unwrap_or_default();
            Error::new(
                format!("{origin}: `{spelled}` is no glob: {}", cause.kind()),
                format!("did you mean `{nearest}`?"),
            )
        })?;
        self.0.push(Glob { spelled: spelled.to_string(), origin, is_for_all, matcher });
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one matches the path, or a folder that it lies in.
    pub fn has(&self, path: &str) -> bool {
        self.0.iter().any(|glob| glob.has(path))
    }

    /// A complaint for each glob of the store's own file that matches none of its files.
    pub fn unmatched(&self, files: &[String]) -> Vec<String> {
        let idle = self.0.iter().filter(|glob| !glob.is_for_all && !files.iter().any(|file| glob.has(file)));
        let complaint = |glob: &Glob| {
            let nearest = nearest(&glob.spelled, files).map(|glob| format!("; did you mean `{glob}`?"));
            format!("{}: `{}` matches no file{}", glob.origin, glob.spelled, nearest.unwrap_or_default())
        };
        idle.map(complaint).collect()
    }
}

/// The glob with its plain start replaced by the most alike file or folder that there is.
fn nearest(spelled: &str, files: &[String]) -> Option<String> {
    let plain = match spelled.find(['*', '?', '[', '{']) {
        Some(wildcard) => paths::folder(&spelled[..wildcard]),
        None => spelled.trim_end_matches('/'),
    };
    let documents = files.iter().filter(|file| paths::is_markdown(file));
    let known = BTreeSet::from_iter(documents.flat_map(|file| paths::ancestors(file).chain([file.as_str()])));
    let best = known.into_iter().min_by_key(|path| diff::distance(path, plain))?;
    (!plain.is_empty() && best != plain).then(|| format!("{best}{}", &spelled[plain.len()..]))
}
