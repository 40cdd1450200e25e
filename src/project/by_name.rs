//! Paths by their last component, for a claim that gives only the end of one.

use std::hash::BuildHasher;
use std::ops::Range;

use crate::text::paths;

#[derive(Default)]
pub struct ByName {
    /// All the paths, one after another.
    text: String,
    /// The hash of a name and where its path is in `text`, sorted.
    rows: Vec<(u64, Range<usize>)>,
}

impl ByName {
    /// Adds each path and the folders above it.
    pub fn of<'a>(files: impl Iterator<Item = &'a str>) -> Self {
        let (mut by_name, mut folders) = (Self::default(), foldhash::HashSet::default());
        for file in files {
            let start = by_name.text.len();
            by_name.text += file;
            for path in std::iter::once(file).chain(paths::ancestors(file).take_while(|folder| folders.insert(*folder)))
            {
                by_name.rows.push((hash_of_name(path), start..start + path.len()));
            }
        }
        by_name.rows.sort_unstable_by_key(|(hash, range)| (*hash, range.start, std::cmp::Reverse(range.end)));
        by_name
    }

    pub fn ending_with<'a, 'b>(&'a self, tail: &'b str) -> impl Iterator<Item = &'a str> + use<'a, 'b> {
        let wanted = hash_of_name(tail);
        let rows = self.rows[self.rows.partition_point(|(hash, _)| *hash < wanted)..].iter();
        let alike = rows.take_while(move |(hash, _)| *hash == wanted).map(|(_, range)| &self.text[range.clone()]);
        alike.filter(move |path| paths::ends_with(path, tail))
    }
}

fn hash_of_name(path: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(paths::name(path))
}
