//! Questions. A terminal answers with one key; a pipe with one line each, and its end means quit.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};

use console::{Key, Term};

use super::{Line, Tone, columns, say, write_for_people};

/// Set by Ctrl-C or the end of input, after which nothing more is asked.
static HAS_LEFT: AtomicBool = AtomicBool::new(false);

pub const YES: (char, &str) = ('y', "yes");
pub const NO: (char, &str) = ('n', "no");
pub const SKIP: (char, &str) = ('s', "skip");
pub const QUIT: (char, &str) = ('q', "quit");

/// The key that was chosen; `q` if the user has left.
pub fn choose(question: &str, choices: &[(char, &str)]) -> char {
    while !HAS_LEFT.load(Ordering::Relaxed) {
        pose(question, choices);
        let answer = read(choices);
        match (answer.as_deref().and_then(|answer| meant(answer, choices)), answer.as_deref()) {
            (Some((key, word)), _) => {
                say(Line::of(Tone::Strong, word));
                return *key;
            }
            (None, Some("q" | "quit")) => {
                say("");
                break;
            }
            (None, Some(answer)) => say(format!("\"{answer}\" is not one of the choices")),
            (None, None) => {
                say("");
                HAS_LEFT.store(true, Ordering::Relaxed);
            }
        }
    }
    QUIT.0
}

/// A plain yes or no also does, wherever its letter is not taken.
fn meant<'a>(answer: &str, choices: &'a [(char, &'a str)]) -> Option<&'a (char, &'a str)> {
    let others: &[&str] = match answer {
        "y" | "yes" => &["approve", "apply", "verify", "keep"],
        "archive" | "delete" | "unlink" => &["approve"],
        "n" | "no" | "k" | "keep" => &["skip"],
        "all" => &["approve this category"],
        _ => &[],
    };
    let by = |answer: &str| choices.iter().find(|(key, word)| answer == *word || answer.chars().eq([*key]));
    by(answer).or_else(|| others.iter().find_map(|other| by(other)))
}

fn keyboard() -> Option<Term> {
    [Term::stdout(), Term::stderr()].into_iter().find(|terminal| std::io::stdin().is_terminal() && terminal.is_term())
}

fn pose(question: &str, choices: &[(char, &str)]) {
    let mut line = Line::from(format!("{question} "));
    for (key, word) in choices {
        let choice = Line::of(Tone::Name, format!("({key})")).and(Tone::Plain, format!(" {word}  "));
        if columns().is_some_and(|columns| line.width() + choice.width() >= columns) {
            say(std::mem::replace(&mut line, Line::from("  ")));
        }
        line = line.then(choice);
    }
    write_for_people(&line, "");
}

fn read(choices: &[(char, &str)]) -> Option<String> {
    let Some(keyboard) = keyboard() else {
        let mut answer = String::new();
        let has_line = std::io::stdin().read_line(&mut answer).ok()? > 0;
        return has_line.then(|| answer.trim().trim_start_matches('\u{feff}').to_lowercase());
    };
    loop {
        match keyboard.read_key_raw().ok()? {
            Key::CtrlC | Key::Char('\u{4}') => return None,
            Key::Char(key) if key == QUIT.0 || meant(&key.to_ascii_lowercase().to_string(), choices).is_some() => {
                return Some(key.to_ascii_lowercase().to_string());
            }
            _ => {}
        }
    }
}
