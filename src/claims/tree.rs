//! The entries of a tree that is drawn in a fence, each with its whole path.

use super::claim::Setting;
use super::word::Word;
use crate::store::Page;
use crate::text::{paths, pattern};

pub struct TreeEntry<'a> {
    pub word: Word<'a>,
    pub path: String,
}

pub fn entries(page: &Page) -> Vec<TreeEntry<'_>> {
    let fences = page.outline().fences.iter().map(|range| Word::at(page, range.clone(), Setting::Code));
    fences.filter(|fence| pattern!(r"[├└]─|[|`]-- ").is_match(fence.text)).flat_map(entries_of).collect()
}

pub(super) fn entries_of(fence: Word) -> Vec<TreeEntry> {
    let (mut entries, mut above) = (Vec::new(), Vec::<(usize, String)>::new());
    for line in fence.split(|character| character == '\n').filter(|line| !line.text.trim_start().starts_with("```")) {
        let row = pattern!(
            r"^((?:[ │|\x{a0}]*(?:[├└]─+|[|`+]--))?[ \x{a0}]*)([A-Za-z0-9_.@()\[\]/-]+)(?: *$| +[^A-Za-z ]|  )"
        );
        let Some((branch, name)) = row.captures(line.text).and_then(|groups| groups.get(1).zip(groups.get(2))) else {
            // What hangs under a row that is no name has no known folder.
            if let Some(at) = line.text.find(['├', '└']) {
                let depth = line.text[..at].chars().count() + 4;
                above.retain(|(other, _)| *other < depth);
                above.push((depth, "…".into()));
            }
            continue;
        };
        let (depth, name) = (branch.as_str().chars().count(), name.as_str());
        above.retain(|(other, _)| *other < depth);
        let folder = above.last().map_or("", |(_, folder)| folder);
        let path = paths::join(folder, name.trim_start_matches("./").trim_start_matches('/'));
        above.push((depth, path.trim_end_matches(['/', '.']).to_string()));
        if !branch.as_str().trim().is_empty() && !path.contains('…') && !path.contains("..") {
            entries.push(TreeEntry { word: line.narrowed(name), path });
        }
    }
    entries
}
