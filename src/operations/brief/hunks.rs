//! Of two versions of a file, the hunks that share the most words with some text.

use std::cmp::Reverse;
use std::time::Duration;

use super::sheet::Exhibit;
use crate::git::Id;
use crate::project::Project;
use crate::text::words::{Bag, with_humps_split};
use crate::text::{self, secrets};

const MOST_LINES: usize = 16;

/// A side is `None` where there is no such file.
pub fn about(project: &Project, path: &str, blobs: [Option<Id>; 2], words: &str, most: usize) -> Option<Exhibit> {
    let exhibit = |body: &str| Some(Exhibit { name: path.to_string(), text: format!("--- {path}{body}") });
    if blobs[0] == blobs[1] || !project.may_show(path) || (project.has_file(path) && !project.may_quote(path)) {
        return None;
    }
    if blobs[1].is_none() {
        return exhibit(" was deleted");
    }
    // Masked whole, since a key may run over many lines.
    let text_of = |blob: Option<Id>| {
        blob.map_or(Some(String::new()), |blob| Some(secrets::mask(&project.version(blob)?).into_owned()))
    };
    let (old, new, wanted) = (text_of(blobs[0])?, text_of(blobs[1])?, Bag::of(&with_humps_split(words)));
    let shared = |text: &str| Bag::of(&with_humps_split(text)).shared(&wanted);
    let spelled = |(header, lines): (String, Vec<similar::Change<&str>>)| {
        let lines = Vec::from_iter(lines.iter().filter(|line| !line.value().trim().is_empty()));
        // A long hunk is shown from just above its most telling line.
        let best = (0..lines.len()).min_by_key(|number| Reverse(shared(lines[*number].value()))).unwrap_or(0);
        let shown =
            lines.iter().skip(best.saturating_sub(4).min(lines.len().saturating_sub(MOST_LINES))).take(MOST_LINES);
        format!("\n{header}")
            + &String::from_iter(shown.map(|line| format!("\n{} {}", line.tag(), text::shorten(line.value(), 160))))
    };
    let deadline = crate::clock::deadline_in(Duration::from_millis(200));
    let mut hunks = Vec::from_iter(text::diff::hunks(&old, &new, 2, deadline).into_iter().map(spelled));
    hunks.sort_by_cached_key(|hunk| Reverse(shared(hunk)));
    hunks.truncate(most);
    exhibit(&hunks.concat())
}
