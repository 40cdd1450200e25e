//! Weighs each statement against a change. The weights were fitted to real commits; `docs/figures.md` has the method.

use foldhash::HashMap;
use serde::Serialize;

use super::edits::Diff;
use super::index::{Index, Indexed, Known};
use super::tally::{self, Counted, Place, Tally};
use super::terms::Form;
use crate::claims::is_record;
use crate::project::Project;
use crate::store::{Statement, is_index};
use crate::text::Cue;

/// From this score on, a statement is worth a person's minute.
const LIKELY: f64 = 3.2;
pub const MOST_LIKELY: usize = 8;
const MOST_PLACES: usize = 3;

// The signs. A term counts with the strongest that it shows.

/// The change takes it out of the code more often than it puts it in.
const TAKEN_OUT: f64 = 1.6;
/// The same in comments, documents and tests.
const TAKEN_OUT_ASIDE: f64 = 1.0;
/// It is spelled as code or names a path, and the project has lost it. Or it names a value that the statement gives
/// as it was.
const LOST: f64 = 5.6;
/// It names the definition or the key that a hunk lies in.
const CHANGED_DEFINITION: f64 = 6.4;
const CHANGED_FILE: f64 = 0.3;
const ADDED: f64 = 0.24;

// What multiplies them.

/// The term stands in backticks or in a fence.
const QUOTED: f64 = 1.2;
/// Each further word of a statement counts this much of the one before it.
const FURTHER_WORD: f64 = 0.5;
/// The statement says "not yet", "planned" or the like.
const STATUS: f64 = 1.4;
/// An instruction file or an index is loaded into every conversation.
const ALWAYS_LOADED: f64 = 2.0;
/// A skill or a command is often written for any project.
const PROCEDURE: f64 = 0.5;
/// A statement gets this share of its better neighbour's score, since a list or a sample rots as a whole.
const NEIGHBOUR: f64 = 0.15;

pub struct Bearing<'a> {
    pub statement: Statement<'a>,
    pub score: f64,
    pub is_likely: bool,
    pub because: Vec<Because>,
}

/// A place in the code, and the words of a statement that meet it.
#[derive(Clone, Serialize)]
pub struct Because {
    pub path: String,
    pub line: usize,
    pub words: Vec<String>,
}

/// What one word of a statement weighs.
struct Met<'a> {
    token: &'a str,
    weight: f64,
    place: Option<&'a Place>,
}

struct Weighed<'a, 'b> {
    indexed: &'b Indexed<'a>,
    /// The heaviest first.
    words: Vec<Met<'b>>,
    score: f64,
}

/// The statements that a change bears on, best first, apart from records.
pub fn rank<'a>(index: &Index<'a>, diff: &Diff, project: &Project) -> impl Iterator<Item = Bearing<'a>> + use<'a> {
    let counted = tally::of(index, diff, project);
    let weighed = Vec::from_iter(index.statements.iter().map(|indexed| weigh(indexed, index, &counted, diff.commits)));
    let mut bearings = Vec::new();
    for (number, own) in weighed.iter().enumerate().filter(|(_, own)| own.score > 0.0) {
        let beside = [number.checked_sub(1), Some(number + 1)].into_iter().filter_map(|number| weighed.get(number?));
        let neighbours = beside.filter(|other| are_neighbours(&own.indexed.statement, &other.indexed.statement));
        let score = own.score + NEIGHBOUR * neighbours.map(|other| other.score).fold(0.0, f64::max);
        let statement = own.indexed.statement.clone();
        bearings.push(Bearing { statement, score, is_likely: score >= LIKELY, because: because(&own.words) });
    }
    bearings.sort_by(|one, other| other.score.total_cmp(&one.score));
    bearings.into_iter().filter(|Bearing { statement, .. }| !is_record(statement.page, statement.span.start))
}

fn are_neighbours(one: &Statement, other: &Statement) -> bool {
    let line_of = |statement: &Statement| statement.page.line_at(statement.span.start);
    std::ptr::eq(one.page, other.page) && line_of(one).abs_diff(line_of(other)) <= 2
}

fn weigh<'a, 'b>(indexed: &'b Indexed<'a>, index: &Index, counted: &'b Counted, commits: usize) -> Weighed<'a, 'b> {
    let statement = &indexed.statement;
    // One function of many that a commit changes, or one name of many that a statement lists, says little.
    let focus = 1.0 / (counted.changed_files as f64 / commits.max(1) as f64).max(1.0) / names_in(indexed) as f64;
    let mut by_token: HashMap<&str, Met> = HashMap::default();
    for used in &indexed.uses {
        let Some(tally) = counted.tallies.get(&used.term) else { continue };
        let known = &index.terms[used.term];
        let has_old_value = indexed.uses.iter().any(|other| tally.old_values.contains(&other.term));
        let sign =
            if has_old_value && known.form != Form::Word { LOST } else { strongest_sign(tally, known.form, focus) };
        let weight = sign * rarity(known, tally) * if used.is_quoted { QUOTED } else { 1.0 };
        if by_token.get(used.token).is_none_or(|met| met.weight < weight) {
            by_token.insert(used.token, Met { token: used.token, weight, place: tally.place.as_ref() });
        }
    }
    let mut words = Vec::from_iter(by_token.into_values());
    words.sort_by(|one, other| other.weight.total_cmp(&one.weight).then(one.token.cmp(other.token)));
    let mut score = words.iter().rfold(0.0, |rest, met| met.weight + FURTHER_WORD * rest);
    score *= match statement.page.loading {
        Some(loading) if loading.is_procedure => PROCEDURE,
        None if !is_index(&statement.page.path) => 1.0,
        _ => ALWAYS_LOADED,
    };
    if score > 0.0 && Cue::Status.is_in(statement.text()) {
        score *= STATUS;
    }
    Weighed { indexed, words, score }
}

/// How many things a statement names in backticks. A line of a fence is a sample, and counts as several.
fn names_in(indexed: &Indexed) -> usize {
    match indexed.statement.text().matches('`').count() / 2 {
        0 if indexed.uses.iter().any(|used| used.is_quoted) => 5,
        names => names.max(1),
    }
}

fn strongest_sign(tally: &Tally, form: Form, focus: f64) -> f64 {
    let net = |removed: usize, added: usize| removed.saturating_sub(added) as f64 / removed.max(1) as f64;
    let when = |holds: bool, weight: f64| if holds { weight } else { 0.0 };
    let is_lost = form == Form::Code && tally.files == Some(0) && tally.removed > 0 && tally.added == 0;
    // One changed line says nearly as much as many.
    let (of_definition, of_file) = (tally.share_of_definition.powf(0.2), tally.share_of_file.powf(0.2));
    let signs = [
        when(is_lost || tally.is_gone_path, LOST),
        TAKEN_OUT * net(tally.removed, tally.added),
        when(tally.added <= tally.removed, TAKEN_OUT_ASIDE * net(tally.removed_aside, tally.added_aside)),
        CHANGED_DEFINITION * of_definition * focus * if form == Form::Word { 0.25 } else { 1.0 },
        CHANGED_FILE * of_file * focus,
        when(tally.added + tally.added_aside > 0, if tally.removed == 0 { ADDED } else { ADDED / 2.0 }),
    ];
    signs.into_iter().fold(0.0, f64::max)
}

/// Common words meet by chance, in the memory and in the code.
fn rarity(known: &Known, tally: &Tally) -> f64 {
    let (of_form, usual_files) = match known.form {
        Form::Code | Form::Word => (1.0, 20),
        Form::Pair => (0.7, 1),
        Form::Number => (0.07, 20),
    };
    let files = if tally.is_gone_path { 0 } else { tally.files.unwrap_or(usual_files) };
    of_form / (1.0 + 0.08 * (known.statements as f64).ln()) / (1.0 + 0.25 * (files as f64).ln_1p())
}

/// The places of the words that weigh most.
fn because(words: &[Met]) -> Vec<Because> {
    let (mut places, least) = (Vec::<Because>::new(), words.first().map_or(0.0, |first| first.weight / 3.0));
    for met in words.iter().take(2 * MOST_PLACES).filter(|met| met.weight >= least) {
        let Some(Place { path, line }) = met.place else { continue };
        match places.iter_mut().find(|known| known.path == **path) {
            Some(known) => known.words.push(met.token.to_string()),
            None => places.push(Because { path: path.to_string(), line: *line, words: vec![met.token.to_string()] }),
        }
    }
    places.truncate(MOST_PLACES);
    places
}
