//! What a note is about, and which side it takes.

use std::ops::Range;

use crate::claims::Kind;
use crate::evidence::{Checked, Record, Verdict};
use crate::store::note::{Note, Type};
use crate::text::words::{self, Bag};

/// A longer note knows more than the one thing that is gone.
const MOST_BYTES_OF_ONE_TOPIC: usize = 700;

/// The first sentence of the body that is no heading.
pub fn lead(note: &Note) -> Range<usize> {
    let body = note.body();
    let head = &body[..(0..=body.len().min(2000)).rfind(|&end| body.is_char_boundary(end)).unwrap_or(0)];
    let first = words::sentences(head)
        .into_iter()
        .find(|sentence| !head[sentence.clone()].trim_start().starts_with('#'))
        .unwrap_or_default();
    note.body_start + first.start..note.body_start + first.end
}

/// Whether nothing is left of a note once this claim is false.
pub fn is_about(note: &Note, record: &Record, false_claim: &Checked) -> bool {
    let is_anchor =
        |checked: &&Checked| !matches!(checked.claim.kind, Kind::Program | Kind::Commit | Kind::Ticket | Kind::Link(_));
    let still_stands = record
        .claims
        .iter()
        .filter(is_anchor)
        .any(|checked| matches!(checked.verdict(), Verdict::Holds | Verdict::Moved));
    let lead = lead(note);
    if still_stands || note.body().len() > MOST_BYTES_OF_ONE_TOPIC || false_claim.claim.range.start >= lead.end {
        return false;
    }
    let thing = words::all(crate::text::paths::stem(&false_claim.claim.key));
    let heading =
        words::all(&format!("{} {} {}", note.stem(), note.title(), note.front.get("description").unwrap_or_default()));
    let is_named = thing
        .iter()
        .filter(|word| word.len() >= 3)
        .any(|word| heading.iter().any(|other| other.starts_with(word.as_str())));
    // The reasons for a statement fall with it; any other sentence may be a fact of its own.
    let rest = note.text[lead.end..].split("\n\n").filter(|part| {
        !["why", "how to apply"]
            .iter()
            .any(|label| part.trim_start_matches(['*', '\n', ' ']).to_lowercase().starts_with(label))
    });
    let more_sentences: usize = rest.map(|part| words::sentences(part).len()).sum();
    let has_one_clause = !note.text[lead.clone()].contains([';', '—', '(']) && words::all(&note.text[lead]).len() <= 24;
    match note.kind() {
        Some(Type::Feedback | Type::User) => is_named && has_one_clause && more_sentences == 0,
        _ => (is_named && more_sentences <= 2) || (has_one_clause && more_sentences == 0),
    }
}

/// A sentence, reduced to what makes it agree or disagree with another.
pub struct Statement {
    /// The meaningful words in order, without numbers.
    pub roots: Vec<String>,
    /// The word that each negation bears on.
    pub denied: Vec<String>,
    pub numbers: Vec<String>,
}

impl Statement {
    pub fn of(text: &str) -> Self {
        let mut statement = Self { roots: Vec::new(), denied: Vec::new(), numbers: Vec::new() };
        let mut is_denied = false;
        words::each(text, |word| match words::root(word) {
            _ if words::is_negation(word) => is_denied = true,
            Some(number) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                statement.numbers.push(number.to_string())
            }
            Some("use" | "using") | None => {}
            Some(root) => {
                statement.denied.extend(std::mem::take(&mut is_denied).then(|| root.to_string()));
                statement.roots.push(root.to_string());
            }
        });
        statement.denied.extend(is_denied.then(String::new));
        statement
    }

    /// "Always squash" and "never squash"; "tabs, not spaces" and "spaces, not tabs".
    pub fn opposes(&self, other: &Self) -> bool {
        let is_swap = |one: &String, two: &String| {
            let swapped = self.roots.iter().map(|root| {
                if root == one {
                    two
                } else if root == two {
                    one
                } else {
                    root
                }
            });
            one != two && swapped.eq(&other.roots)
        };
        match (&self.denied[..], &other.denied[..]) {
            ([_], []) | ([], [_]) => self.roots == other.roots,
            ([one], [two]) => is_swap(one, two),
            _ => false,
        }
    }

    /// Whether one denies a word that the other states, so that they cannot be the same rule.
    pub fn may_oppose(&self, other: &Self) -> bool {
        let affirms = |one: &Self, two: &Self| {
            one.denied.iter().any(|word| two.roots.contains(word) && !two.denied.contains(word))
        };
        self.opposes(other)
            || (self.denied.is_empty() != other.denied.is_empty() && (affirms(self, other) || affirms(other, self)))
    }
}

/// The description and the first sentence.
pub fn leads(note: &Note) -> impl Iterator<Item = &str> {
    note.front.get("description").into_iter().chain([&note.text[lead(note)]])
}

/// The meaningful words of a whole note.
pub fn bag(note: &Note) -> Bag {
    Bag::of_all(&[note.front.get("description").unwrap_or_default(), note.body()])
}
