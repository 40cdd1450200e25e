//! Where a proposal goes, and whether it is there already.

use super::{Item, Status};
use crate::folders;
use crate::rules::{self, Stance};
use crate::store::{Files, Page, Store};
use crate::text::words::{self, Bag};
use crate::text::{Document, encoding, markdown, paths, shorten};

pub const TOPICS: &str = "topics";

/// The share of a proposal's words that a rewording has.
const LEAST_COVER: f64 = 0.75;

/// And that a statement with another value has.
const LEAST_SHARED_WITH_RIVAL: f64 = 0.6;

/// A topic file named for the proposal's title, or else its first words.
pub fn default_for(text: &str) -> String {
    let title =
        text.split_once([':', '—']).map(|(title, _)| title).filter(|title| title.split_whitespace().count() <= 6);
    let title = title.unwrap_or(text).to_lowercase();
    let parts = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = Vec::from_iter(parts.take(6)).join("-").chars().take(60).collect();
    format!("memory/{TOPICS}/{}.md", if slug.is_empty() { "note" } else { &slug })
}

/// `None` for a target that leaves the memory folder: by `..`, from the root, or through a link.
pub fn in_store(store: &Store, target: &str) -> Option<String> {
    let (root, spelled) = (&store.place.root, target.split('#').next()?.replace('\\', "/"));
    let path = paths::normalize(&spelled)
        .filter(|_| !paths::is_absolute(&spelled) && !spelled.split('/').any(|part| part == ".."))?;
    let path = if paths::extension(&path).is_none() { format!("{path}.md") } else { path };
    let homes =
        [store.place.prefix_in_project(), Some("memory".into())].into_iter().flatten().filter(|home| !home.is_empty());
    let below_home = homes.into_iter().find_map(|home| paths::below(&path, &home).map(String::from));
    let as_topic = store.file(&paths::join(TOPICS, &path)).map(String::from);
    let path = below_home
        .or(as_topic)
        .or_else(|| (store.file(&path).is_some() || paths::below(&path, TOPICS).is_some()).then_some(path))?;
    let path = store.file(&path).map_or(path.clone(), String::from);
    let is_direct = paths::stays_inside(&path)
        && !root.join(&path).is_symlink()
        && folders::real(&root.join(&path)) == root.join(&path);
    (is_direct && store.place.is_memory(&path)).then_some(path)
}

pub fn judge(item: &mut Item, store: &Store, files: &Files) {
    let obsolete = |reason: &str| (Status::Obsolete, Some(format!("the target {reason}")));
    let has_it = |path: &str| files.read(path).is_ok_and(|bytes| says(&encoding::plain(&bytes), &item.text));
    // What was too large for the index went to a topic of its own.
    let overflow = || in_store(store, &default_for(&item.text));
    (item.status, item.reason) = match item.path.as_deref() {
        None => obsolete("lies outside the memory folder, and is refused"),
        Some(path) if has_it(path) || (store.is_index(path) && overflow().is_some_and(|topic| has_it(&topic))) => {
            (Status::Applied, None)
        }
        Some(path) if !files.exists(path) && paths::below(path, TOPICS).is_none() => obsolete("does not exist"),
        Some(path) => {
            let rival = files.read(path).ok().and_then(|bytes| rival_in(&Page::from_bytes(path, &bytes), &item.text));
            (item.status, rival.map(|rival| format!("the target says otherwise: \"{}\"", shorten(&rival, 120))))
        }
    };
}

/// Whether a text states the proposal, in its words or in others. Its denial does not, nor another number.
pub fn says(text: &str, proposal: &str) -> bool {
    let flat = |text: &str| format!(" {} ", words::all(text).join(" "));
    let (wanted, statement) = (Bag::of(proposal), Stance::of(proposal));
    let agrees = |part: &str| {
        let other = Stance::of(part);
        let is_close = flat(part).contains(&flat(proposal))
            || (wanted.len() >= 3 && wanted.covered_by(&Bag::of(part)) >= LEAST_COVER);
        is_close
            && statement.numbers.iter().all(|number| other.numbers.contains(number))
            && !rules::part_ways(proposal, part)
            && statement.denied.is_empty() == other.denied.is_empty()
    };
    let is_paragraph = words::sentences(proposal).len() > 1;
    let mut parts = words::each_sentence(text).map(|range| &text[range]).chain(text.lines());
    parts.any(&agrees) || (is_paragraph && text.split("\n\n").any(agrees))
}

/// The words of the one statement that says the same as a proposal, but with another value.
pub fn rival_in(page: &Page, proposal: &str) -> Option<String> {
    let roots = |text: &str| Bag::of(&Stance::of(text).roots.join(" "));
    let is_rival = |words: &&str| {
        let (own, wanted) = (roots(words), roots(proposal));
        let has_other_number = own == wanted && Stance::of(words).numbers != Stance::of(proposal).numbers;
        wanted.len() >= 2
            && own.covered_by(&wanted).min(wanted.covered_by(&own)) > LEAST_SHARED_WITH_RIVAL
            && (has_other_number || rules::part_ways(proposal, words))
    };
    let statements =
        page.statements().filter(|statement| statement.span.start >= page.body_start).map(|statement| statement.text());
    let rivals = Vec::from_iter(
        statements
            .map(|words| markdown::item_text(words).unwrap_or(words))
            .filter(|words| !words.starts_with('#'))
            .filter(is_rival),
    );
    if let [only] = rivals[..] { (page.places_of(only).len() == 1).then(|| only.to_string()) } else { None }
}

/// The end of the section that the target names, else of the one most like the proposal, else of the last that is
/// current.
pub fn place_in(file: &Document, item: &Item) -> usize {
    let lines: Vec<&str> = file.lines().collect();
    let mut fences = markdown::Fences::default();
    let starts_section =
        |number: &usize| (!fences.cover(lines[*number]) && markdown::heading(lines[*number]).is_some()) || *number == 0;
    let starts: Vec<usize> = (0..lines.len()).filter(starts_section).chain([lines.len()]).collect();
    let (anchor, wanted) = (item.target.split_once('#').map(|(_, anchor)| words::all(anchor)), Bag::of(&item.text));
    let fitness = |section: &&[usize]| {
        let title = words::all(lines[section[0]]);
        let is_current = !title.iter().any(|word| {
            ["deprecated", "obsolete", "old", "archive", "archived", "legacy", "superseded", "history"]
                .contains(&word.as_str())
        });
        let shared = wanted.shared(&Bag::of_all(&lines[section[0]..section[1]]));
        (Some(&title) == anchor.as_ref(), is_current, if shared >= 2 { shared } else { 0 })
    };
    let best = starts.windows(2).max_by_key(fitness);
    best.and_then(|section| (section[0]..section[1]).rfind(|&number| !lines[number].trim().is_empty()))
        .map_or(lines.len(), |last| last + 1)
}
