//! A path that stands in a command, where a shell would split or run some of its characters.

use std::ops::Range;

use crate::store::Page;
use crate::text::markdown::covering;
use crate::text::{self, pattern};

/// `new` as it must stand at a place of the page. `file` is the part of it that the note did not spell itself.
/// `None` where no spelling is safe there.
pub fn spelled(page: &Page, place: &Range<usize>, file: &str, new: String) -> Option<String> {
    let Some(before) = command_before(page, place) else { return Some(new) };
    if pattern!(r"^[\w./@%+=:,][\w./@%+=:,-]*$").is_match(file) {
        return Some(new);
    }
    match open_quote(before) {
        // In `sh -c "sh a.sh"` another shell reads the words again.
        Some(quote) if before.rsplit(quote).next().is_some_and(|inside| inside.contains(' ')) => None,
        Some('\'') => (!file.contains('\'')).then_some(new),
        Some(_) => (!file.contains(['"', '$', '`', '\\', '!'])).then_some(new),
        // Quotes would end what the note's own pattern or variable does.
        None if page.text[place.clone()].contains(['*', '?', '$', '{']) => None,
        None => Some(match new.strip_prefix("~/") {
            Some(in_home) => format!("~/{}", shell_words::quote(in_home)),
            None => text::safe::argument(&new),
        }),
    }
}

/// The text of the command up to the place, if it stands in one. A path alone in backticks is only a path.
fn command_before<'a>(page: &'a Page, place: &Range<usize>) -> Option<&'a str> {
    if covering(&page.outline().fences, place.start).is_some() {
        return Some(&page.text[text::line_around(&page.text, place.start).start..place.start]);
    }
    let code = covering(&page.outline().code, place.start)?;
    let whole = page.text[code.clone()].trim_matches(['`', ' ']);
    (whole.contains(' ') || whole.starts_with("./")).then(|| &page.text[code.start..place.start])
}

fn open_quote(command: &str) -> Option<char> {
    let mut open = None;
    for quote in command.chars().filter(|character| matches!(character, '"' | '\'')) {
        if open.is_none() {
            open = Some(quote);
        } else if open == Some(quote) {
            open = None;
        }
    }
    open
}
