//! Which side a sentence takes.

use crate::text::words;

/// A sentence, reduced to what makes it agree or disagree with another.
pub struct Stance {
    /// The meaningful words in order, without numbers.
    pub roots: Vec<String>,
    /// The word that each negation bears on.
    pub denied: Vec<String>,
    pub numbers: Vec<String>,
}

impl Stance {
    pub fn of(text: &str) -> Self {
        let mut stance = Self { roots: Vec::new(), denied: Vec::new(), numbers: Vec::new() };
        let mut is_denied = false;
        words::each(text, |word| match words::root(word) {
            _ if words::is_negation(word) || ["instead", "rather"].contains(&word) => is_denied = true,
            Some(number) if number.starts_with(|first: char| first.is_ascii_digit()) => {
                stance.numbers.push(number.to_string())
            }
            Some("use" | "using" | "than") | None => {}
            Some(root) => {
                stance.denied.extend(std::mem::take(&mut is_denied).then(|| root.to_string()));
                stance.roots.push(root.to_string());
            }
        });
        stance.denied.extend(is_denied.then(String::new));
        stance
    }

    /// "Always squash" and "never squash"; "tabs, not spaces" and "spaces, not tabs".
    pub fn opposes(&self, other: &Self) -> bool {
        let is_swap = |one: &String, two: &String| {
            let swapped = self.roots.iter().map(|root| {
                [(one, two), (two, one)].iter().find(|(from, _)| *from == root).map_or(root, |(_, to)| *to)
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
            || (affirms(self, other) && affirms(other, self))
            || (self.denied.is_empty() != other.denied.is_empty() && (affirms(self, other) || affirms(other, self)))
    }
}

const OPPOSITES: &str = "before/after enabled/disabled enable/disable on/off true/false allowed/forbidden above/below \
    include/exclude first/last required/optional";

/// Whether two sentences of much the same words part ways: by a denial, a number, an opposite or one other choice.
pub fn part_ways(one: &str, other: &str) -> bool {
    let (ours, theirs, our_words, their_words) =
        (Stance::of(one), Stance::of(other), words::all(one), words::all(other));
    let has_only = |words: &[String], this: &str, that: &str| {
        words.iter().any(|word| word == this) && words.iter().all(|word| word != that)
    };
    let pairs = OPPOSITES.split(' ').filter_map(|pair| pair.split_once('/'));
    let mut pairs = pairs.flat_map(|(this, that)| [(this, that), (that, this)]);
    let is_opposite = pairs.any(|(this, that)| has_only(&our_words, this, that) && has_only(&their_words, that, this));
    let is_reordered =
        ours.numbers != theirs.numbers && ours.numbers.len() == theirs.numbers.len() && ours.roots == theirs.roots;
    let steps = crate::text::diff::steps(&ours.roots, &theirs.roots);
    let mut swaps = steps.iter().map(|step| step.as_tag_tuple()).filter(|(tag, ..)| *tag == similar::DiffTag::Replace);
    let is_new_to = |known: &[String], word: &String| {
        known.iter().all(|other| !other.starts_with(word.as_str()) && !word.starts_with(other.as_str()))
    };
    let is_choice = swaps.next().filter(|_| swaps.next().is_none()).is_some_and(|(_, old, new)| {
        let is_short = old.len().min(new.len()) == 1 && ours.roots.len().min(theirs.roots.len()) >= 3;
        is_short && is_new_to(&theirs.roots, &ours.roots[old.start]) && is_new_to(&ours.roots, &theirs.roots[new.start])
    });
    ours.may_oppose(&theirs) || is_opposite || is_reordered || is_choice
}
