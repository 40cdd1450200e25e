//! Cuts a page into words, and offers each to every kind of claim.

use std::ops::Range;
use std::sync::LazyLock;

use super::kinds::{Finder, KINDS, command, entry, path, subcommand};
use super::{Claim, Setting, Word, marks, tree};
use crate::store::Page;
use crate::text::markdown::covering;

/// More claims than any real note has; the rest of a generated monster is not checked.
pub const MOST_CLAIMS: usize = 20_000;
const LONGEST_WORD: usize = 1024;
const SHELLS: [&str; 7] = ["bash", "sh", "shell", "zsh", "fish", "console", "powershell"];

fn finders() -> impl Iterator<Item = &'static Finder> {
    static ALL: LazyLock<Vec<&Finder>> = LazyLock::new(|| KINDS.iter().flat_map(|kind| kind.finders).collect());
    ALL.iter().copied()
}

/// Compiles the patterns that any page needs, while the store is still being found.
pub fn warm_up() {
    std::thread::Builder::new().spawn(|| claims_in(&Page::from_bytes("note.md", b"Use `a_b()` in `a/b.md`."))).ok();
}

/// Every claim of a page's description and body, in order.
pub fn claims_in(page: &Page) -> Vec<Claim> {
    claims_up_to_limit(page).0
}

/// The same, and the offset from which the page was not read, if it has too many.
pub(super) fn claims_up_to_limit(page: &Page) -> (Vec<Claim>, Option<usize>) {
    let (mut claims, mut unread_from) = (Vec::new(), None);
    for (range, setting) in stretches(page) {
        let stretch = Word::at(page, range, setting);
        if setting == Setting::Code {
            for finder in finders() {
                if let Finder::Code(find) = finder {
                    claims.extend(find(stretch));
                }
            }
        }
        let words = unplain(stretch).flat_map(|part| part.split(move |character| is_gap(character, setting)));
        for word in words.filter(|word| may_claim(*word)) {
            if claims.len() < MOST_CLAIMS {
                offer(word.trimmed(), &mut claims);
            } else {
                unread_from.get_or_insert(word.start);
            }
        }
    }
    if page.loading.is_some() {
        add_commands_to_run(page, &mut claims);
    }
    for finder in finders() {
        if let Finder::Page(find) = finder {
            claims.extend(find(page));
        }
    }
    add_tree_entries(page, &mut claims);
    let marks = marks::all(page);
    let is_shown = |claim: &Claim| {
        covering(&page.outline().comments, claim.range.start).is_none()
            && !marks.iter().any(|mark| mark.contains(&claim.range.start))
    };
    claims.retain(|claim| !repeats_link(page, claim) && is_shown(claim) && page.decodes_at(claim.range.start));
    claims.sort_by_key(|claim| claim.range.start);
    let beside = finders().filter_map(|finder| if let Finder::Beside(find) = finder { Some(find) } else { None });
    let more: Vec<Claim> = beside.flat_map(|find| find(page, &claims)).filter(is_shown).collect();
    claims.extend(more);
    claims.sort_by_key(|claim| claim.range.start);
    (claims, unread_from)
}

/// A drawn tree is no example, and its entries are paths from its root.
fn add_tree_entries(page: &Page, claims: &mut Vec<Claim>) {
    let entries: Vec<Claim> = tree::entries(page).into_iter().map(entry::of).collect();
    let ranges = Vec::from_iter(entries.iter().map(|entry| entry.range.clone()));
    claims.retain(|claim| covering(&ranges, claim.range.start).is_none());
    claims.extend(entries);
}

/// In an instruction file a shell fence is no example: the agent is to run its commands, on its paths.
fn add_commands_to_run(page: &Page, claims: &mut Vec<Claim>) {
    for fence in page.outline().fences.iter().map(|range| Word::at(page, range.clone(), Setting::Code)) {
        let language = fence.text.lines().next().unwrap_or_default().trim_matches(['`', '~', ' ']);
        if !SHELLS.contains(&language) {
            continue;
        }
        for line in fence.split(|character| character == '\n').skip(1) {
            let command = line.narrowed(line.text.split('#').next().unwrap_or_default());
            let is_given = |claim: &&mut Claim| {
                claim.is(&path::KIND)
                    && (command.start..command.start + command.text.len()).contains(&claim.range.start)
            };
            claims.iter_mut().filter(is_given).for_each(|claim| claim.setting = Setting::Code);
            claims.extend(command::find(command).into_iter().chain(subcommand::find(command)));
        }
    }
}

fn offer(word: Word, claims: &mut Vec<Claim>) {
    if !finders().any(|finder| matches!(finder, Finder::Word(find) if find(word, claims))) {
        for part in word.split(|character| character == '=').map(Word::trimmed) {
            finders().any(|finder| matches!(finder, Finder::Part(find) if find(part, claims)));
        }
    }
}

/// A link's target is a claim of its own, and so is a label that only repeats it.
fn repeats_link(page: &Page, claim: &Claim) -> bool {
    if !claim.key.contains('/') && page.text[claim.range.end..].trim_start_matches('`').starts_with("](mdc:") {
        return true;
    }
    let Some(link) = page.link_at(claim.range.start).filter(|_| claim.setting != Setting::Link) else { return false };
    !link.label.contains(&claim.range.start) || link.is_wiki || link.target.contains(&claim.key)
}

/// The description and the body, cut where code starts and ends.
fn stretches(page: &Page) -> Vec<(Range<usize>, Setting)> {
    let (mut stretches, outline) = (Vec::new(), page.outline());
    if let Some(description) = page.description_range() {
        let mut start = description.start;
        for (number, part) in page.text[description].split('`').enumerate() {
            stretches.push((start..start + part.len(), if number % 2 == 1 { Setting::Code } else { Setting::Prose }));
            start += part.len() + 1;
        }
    }
    let code = outline.code.iter().map(|range| (range.clone(), Setting::Code));
    let mut marked: Vec<_> = code.chain(outline.fences.iter().map(|range| (range.clone(), Setting::Fence))).collect();
    marked.sort_by_key(|(range, _)| range.start);
    let mut start = page.body_start;
    for (range, setting) in marked {
        let ticks =
            page.text[range.clone()].bytes().take_while(|&byte| byte == b'`' && setting == Setting::Code).count();
        stretches.push((start..range.start.max(start), Setting::Prose));
        stretches.push((range.start + ticks..(range.end - ticks).max(range.start + ticks), setting));
        start = range.end;
    }
    stretches.push((start..page.text.len(), Setting::Prose));
    stretches
}

/// A stretch without its plain lower-case words, which are most of prose and quicker to skip than to cut.
fn unplain(stretch: Word<'_>) -> impl Iterator<Item = Word<'_>> {
    let mut rest = stretch.text;
    std::iter::from_fn(move || {
        let is_marked = |byte: u8| byte != b' ' && (stretch.setting == Setting::Code || !byte.is_ascii_lowercase());
        let mark = rest.bytes().position(is_marked)?;
        let start = rest.as_bytes()[..mark].iter().rposition(|byte| *byte == b' ').map_or(0, |space| space + 1);
        let end =
            rest.as_bytes()[mark..].iter().position(|byte| *byte == b' ').map_or(rest.len(), |space| mark + space);
        let part = &rest[start..end];
        rest = &rest[end..];
        Some(stretch.narrowed(part))
    })
}

fn is_gap(character: char, setting: Setting) -> bool {
    match character {
        ' ' | '\t' | '\n' | '"' | '\'' | '`' | ',' | ';' | '|' => true,
        _ if character.is_ascii() => false,
        // Chinese prose has no spaces around a path; in backticks any letter may be part of one.
        _ => setting == Setting::Prose || !character.is_alphanumeric(),
    }
}

/// Most words of prose are plain letters.
fn may_claim(word: Word) -> bool {
    let inner = &word.text.as_bytes()[1..word.text.len() - 1];
    let is_marked = word.text.starts_with(['/', '#', '@', '.']) || !inner.iter().all(u8::is_ascii_lowercase);
    word.text.len() <= LONGEST_WORD && (word.setting == Setting::Code || is_marked)
}
