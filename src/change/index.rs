//! The statements of the memory, by their terms.

use foldhash::HashMap;

use super::terms::{self, Form};
use crate::claims::marks;
use crate::store::{Page, Statement};
use crate::text::first_characters;

/// A longer statement is a whole note on one line. Its start says what it is about.
const MOST_CHARACTERS: usize = 2000;

pub struct Index<'a> {
    pub(super) statements: Vec<Indexed<'a>>,
    /// A term goes by its place in this list.
    pub(super) terms: Vec<Known>,
    numbers: HashMap<String, usize>,
}

pub(super) struct Known {
    pub text: String,
    pub form: Form,
    /// How many statements have it.
    pub statements: usize,
}

pub(super) struct Indexed<'a> {
    pub statement: Statement<'a>,
    pub uses: Vec<Use<'a>>,
}

pub(super) struct Use<'a> {
    pub term: usize,
    /// As the statement spells it.
    pub token: &'a str,
    /// It stands in backticks or in a fence.
    pub is_quoted: bool,
}

impl<'a> Index<'a> {
    /// It leaves out what is silenced, and our own banners.
    pub fn of(pages: impl IntoIterator<Item = &'a Page>) -> Self {
        let mut index = Self { statements: Vec::new(), terms: Vec::new(), numbers: HashMap::default() };
        for page in pages {
            marks::own_statements(page).into_iter().for_each(|statement| index.add(statement));
        }
        index
    }

    fn add(&mut self, statement: Statement<'a>) {
        let (text, mut uses) = (first_characters(statement.text(), MOST_CHARACTERS), Vec::<Use>::new());
        terms::each(text, |term| {
            let number = self.number_of(term.text).unwrap_or_else(|| {
                self.numbers.insert(term.text.to_string(), self.terms.len());
                self.terms.push(Known { text: term.text.to_string(), form: term.form, statements: 0 });
                self.terms.len() - 1
            });
            if uses.iter().all(|known| known.term != number) {
                self.terms[number].statements += 1;
                let start = term.token.as_ptr().addr() - text.as_ptr().addr();
                let is_quoted = statement.page.outline().is_literal(statement.span.start + term.token_start);
                uses.push(Use { term: number, token: &text[start..start + term.token.len()], is_quoted });
            }
        });
        self.statements.push(Indexed { statement, uses });
    }

    pub(super) fn number_of(&self, term: &str) -> Option<usize> {
        self.numbers.get(term).copied()
    }
}
