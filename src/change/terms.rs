//! The terms by which a statement and a line of code can meet.

use crate::text::{pattern, words};

/// Longer runs are data, such as a hash or base64.
const LONGEST_TOKEN: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Spelled as no word is: `shipping_fee`, `src/fees.py`, `dry-run`.
    Code,
    /// The root of a word, or of one part of a name.
    Word,
    /// Two roots in a row, so that "shipping fee" meets `shippingFee`.
    Pair,
    Number,
}

pub struct Term<'a> {
    /// In lower case.
    pub text: &'a str,
    pub form: Form,
    /// The run of letters and signs that it is a part of, as it is spelled.
    pub token: &'a str,
    pub token_start: usize,
}

pub fn each(text: &str, mut visit: impl FnMut(Term)) {
    let is_in_token = |character: char| character.is_ascii_alphanumeric() || "_./-".contains(character);
    let (mut at, mut previous) = (0, String::new());
    let mut previous_start = 0;
    for chunk in words::chunks(text, is_in_token) {
        let token = chunk.trim_end_matches(['.', '/', '-']).trim_start_matches(['/', '-']).trim_start_matches("./");
        let mut give = |text: &str, form| visit(Term { text, form, token, token_start: at });
        if token.starts_with(is_in_token) && token.len() <= LONGEST_TOKEN {
            in_token(token, &mut previous, &mut give);
            // A task such as `test:e2e` is one name too.
            let joined = &text[previous_start..at + chunk.trim_end_matches(['.', '/', '-']).len()];
            if text[..at].ends_with(':') && pattern!(r"^[a-z][a-z0-9-]*:[a-z][a-z0-9-]*$").is_match(joined) {
                visit(Term { text: joined, form: Form::Code, token: joined, token_start: previous_start });
            }
            previous_start = at;
        } else if chunk != " " {
            previous.clear();
        }
        at += chunk.len();
    }
    if !text.is_ascii() {
        // Other scripts meet the code in its comments and strings.
        for run in text.split(|character: char| character.is_ascii() || !character.is_alphabetic()) {
            let token_start = run.as_ptr().addr() - text.as_ptr().addr();
            words::each(run, |word| visit(Term { text: word, form: Form::Pair, token: run, token_start }));
        }
    }
}

/// `previous` is the root before this token, and becomes its last.
fn in_token(token: &str, previous: &mut String, give: &mut impl FnMut(&str, Form)) {
    if !token.contains(|character: char| character.is_ascii_alphabetic()) {
        previous.clear();
        return give(&token.replace('_', ""), Form::Number);
    }
    let (lower, spaced) = (token.to_ascii_lowercase(), words::with_humps_split(token));
    if spaced.len() > token.len() || token.contains(['_', '.', '/', '-']) {
        let mut spellings = Vec::from_iter(tails_of(&lower));
        for piece in token.split('/').flat_map(|name| name.split('.').chain([name])) {
            if piece.contains(['_', '-', '.']) || words::with_humps_split(piece).len() > piece.len() {
                let start = piece.as_ptr().addr() - token.as_ptr().addr();
                spellings.push(&lower[start..start + piece.len()]);
            }
        }
        spellings.retain(|spelling| {
            *spelling == lower || spelling.contains(['_', '.', '/', '-']) || !lower.ends_with(&format!("/{spelling}"))
        });
        spellings.sort_unstable();
        spellings.dedup();
        spellings.into_iter().for_each(|spelling| give(spelling, Form::Code));
    }
    for part in spaced.to_ascii_lowercase().split([' ', '_', '.', '/', '-']) {
        match words::root(part).filter(|root| root.len() > 1) {
            Some(number) if part.bytes().all(|byte| byte.is_ascii_digit()) => give(number, Form::Number),
            Some(root) => {
                give(root, Form::Word);
                if !previous.is_empty() {
                    give(&format!("{previous} {root}"), Form::Pair);
                }
                root.clone_into(previous);
            }
            None => previous.clear(),
        }
    }
}

/// `a/b/c`, `b/c` and `c`.
pub fn tails_of(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]))
}

#[test]
fn prose_meets_code_by_its_parts() {
    let terms = |text: &str| {
        let mut all = Vec::new();
        each(text, |term| all.push(term.text.to_string()));
        all
    };
    assert_eq!(terms("The shipping fee is floored."), ["ship", "fee", "ship fee", "floor"]);
    assert_eq!(terms("shippingFee(3)"), ["shippingfee", "ship", "fee", "ship fee", "3"]);
    assert!(terms("Run `npm run test:e2e`.").contains(&"test:e2e".to_string()));
    let of_path = terms("See `./src/tax_rates.py`.");
    assert!(
        ["src/tax_rates.py", "tax_rates", "tax_rates.py"].iter().all(|term| of_path.contains(&term.to_string())),
        "{of_path:?}"
    );
}
