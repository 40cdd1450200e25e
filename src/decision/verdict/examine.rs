//! Whether the receipts of a verdict hold, and show anything.

use super::{Verdict, Word};
use crate::git::Id;
use crate::project::receipt::{Examiner, Receipt};
use crate::store::Page;
use crate::text::{self, pattern, secrets, words};

const MOST_RECEIPTS: usize = 20;

/// Any file of a language has these.
const KEYWORDS: &str = "and as async await break case catch class const continue def default do else end enum export \
    extends false fn for from func function if impl import in int interface let mod mut new nil none not null or package \
    private protected pub public return self static str string struct the this true try type use var void while with";

/// The states of the project in which receipts are checked.
pub struct Witnesses<'a> {
    /// At the last commit; `None` where there is no project.
    pub head: Option<Examiner<'a>>,
    /// At each tip of the trunk, where the store is shared by all branches and HEAD is none of those.
    pub trunk: Vec<Examiner<'a>>,
    /// The commit that a decision names as its proof.
    pub commit: Option<Id>,
}

impl Witnesses<'_> {
    /// The receipts that show something. It is an error if there are none, or if one of them does not hold.
    pub(super) fn examine(&self, verdict: &Verdict, note: &Page) -> Result<Vec<Receipt>, String> {
        match (verdict.verdict, verdict.receipts().len()) {
            (Word::Duplicate, _) if verdict.successor.is_none() => return Err("`duplicate` needs a `successor`".into()),
            (Word::Duplicate, 0) => return Ok(Vec::new()),
            (_, 1..=MOST_RECEIPTS) => {}
            _ => return Err(format!("it needs 1 to {MOST_RECEIPTS} receipts")),
        }
        let head = self.head.as_ref().ok_or("there is no project to check its receipts against")?;
        let (mut telling, mut why_not) = (Vec::new(), None);
        for receipt in verdict.receipts() {
            self.require_holding(head, receipt)?;
            match shows_nothing(head, receipt, note) {
                Some(why) => why_not = Some(format!("the receipt that {receipt} shows nothing: {why}")),
                None => telling.push(receipt.clone()),
            }
        }
        if let Some(why) = why_not.filter(|_| telling.is_empty() && verdict.verdict != Word::Duplicate) {
            return Err(why);
        }
        // These two speak for all of a note, and have no words of their own to be read beside the receipt.
        let bears_on_note = |receipt: &Receipt| match receipt {
            Receipt::Quote { path, quote } => shares_a_word(&format!("{path} {quote}"), note),
            // Most of a note's prose is absent from the code. That bears it out only where it says so.
            Receipt::Absent { absent, .. } => verdict.verdict != Word::True || is_denied_in(note, absent),
            Receipt::Commit { .. } => verdict.verdict != Word::True,
        };
        if matches!(verdict.verdict, Word::True | Word::Obsolete) && !telling.iter().any(bears_on_note) {
            return Err(
                "no receipt quotes code that the note speaks of; a commit only shows that something changed".into()
            );
        }
        Ok(telling)
    }

    fn require_holding(&self, head: &Examiner, receipt: &Receipt) -> Result<(), String> {
        let spelled = serde_json::json!(receipt).to_string();
        let words = match receipt {
            Receipt::Quote { quote: words, .. } | Receipt::Absent { absent: words, .. } => words,
            Receipt::Commit { commit } => commit,
        };
        if [&spelled, words].iter().any(|text| !secrets::real(text).is_empty()) {
            return Err("a receipt holds a secret".into());
        }
        head.check(receipt).map_err(|lapse| format!("the receipt that {receipt} fails: {}", lapse.why))?;
        if !self.trunk.is_empty() && self.trunk.iter().all(|tip| tip.check(receipt).is_err()) {
            return Err(format!(
                "the receipt that {receipt} does not hold on the trunk, and all branches share this store"
            ));
        }
        Ok(())
    }
}

/// Why a receipt that holds is worth nothing, if so.
fn shows_nothing(examiner: &Examiner, receipt: &Receipt, note: &Page) -> Option<&'static str> {
    let is_keyword = |word: &String| KEYWORDS.split(' ').any(|keyword| keyword == word);
    match receipt {
        Receipt::Quote { quote, .. } if words::all(quote).iter().all(is_keyword) => Some("it has only keywords"),
        Receipt::Quote { quote, .. } if examiner.is_everywhere(quote) => Some("those words are all over the project"),
        Receipt::Absent { absent, .. } if !plain(&note.text).contains(&plain(absent)) => {
            Some("the note does not have those words")
        }
        _ => None,
    }
}

fn is_denied_in(note: &Page, absent: &str) -> bool {
    let denies = |word: &String| {
        words::is_negation(word) || pattern!("^(?:remov|delet|drop|gone|replac|renam|retir)").is_match(word)
    };
    let mut statements = note.statements().filter(|statement| plain(statement.text()).contains(&plain(absent)));
    statements.any(|statement| words::all(&statement.text().to_lowercase()).iter().any(denies))
}

fn plain(words: &str) -> String {
    text::unspaced(words).replace('`', "").to_lowercase()
}

/// Loosely, since prose and code spell one thing in two ways: "tried three times", `MAX_TRIES = 3`.
fn shares_a_word(code: &str, note: &Page) -> bool {
    const NUMBERS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let starts = |text: &str| -> foldhash::HashSet<String> {
        let start = |word: &String| match NUMBERS.iter().position(|number| number == word) {
            Some(number) => Some(number.to_string()),
            None => Some(text::first_characters(words::root(word)?, 4).to_string()),
        };
        words::all(&words::with_humps_split(text)).iter().filter_map(start).collect()
    };
    let said = starts(&format!("{} {} {}", note.stem(), note.description(), note.body()));
    let is_telling = |start: &&String| !KEYWORDS.split(' ').chain(["src", "lib"]).any(|keyword| keyword == *start);
    starts(code).iter().filter(is_telling).any(|start| said.contains(start))
}
