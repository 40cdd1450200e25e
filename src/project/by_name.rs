//! Paths by their last component, for a claim that gives only the end of one.

use foldhash::{HashMap, HashSet};

use crate::text::paths;

#[derive(Default)]
pub struct ByName(HashMap<String, Vec<String>>);

impl ByName {
    /// Adds each path and the folders above it.
    pub fn of<'a>(files: impl Iterator<Item = &'a str>) -> Self {
        let (mut by_name, mut seen) = (HashMap::<String, Vec<String>>::default(), HashSet::default());
        for file in files {
            for path in std::iter::once(file).chain(paths::ancestors(file).take_while(|folder| seen.insert(*folder))) {
                by_name.entry(paths::name(path).to_string()).or_default().push(path.to_string());
            }
        }
        Self(by_name)
    }

    pub fn ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        let alike = self.0.get(paths::name(tail)).into_iter().flatten();
        alike.map(String::as_str).filter(move |path| paths::ends_with(path, tail))
    }
}
