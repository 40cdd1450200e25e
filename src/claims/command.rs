//! Commands in backticks. They are looked up and never run.

use super::{Claim, Kind, Word};

/// Who defines a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Package,
    Make,
    Just,
}

/// What `yarn`, `pnpm` and `bun` do without a script of that name.
const BUILT_IN: [&str; 16] = [
    "add", "install", "i", "remove", "exec", "dlx", "x", "test", "build", "init", "link", "audit", "publish", "update",
    "upgrade", "create",
];

pub(super) fn read(span: Word) -> Vec<Claim> {
    if !span.text.contains(' ') {
        return Vec::new();
    }
    span.split(|character| "&;|".contains(character)).filter_map(read_one).collect()
}

fn read_one(command: Word) -> Option<Claim> {
    let mut words = command.text.split_whitespace().skip_while(|word| *word == "$" || word.contains('='));
    let program = words.next()?;
    let task = match (program, words.next()?, words.next()) {
        ("npm" | "pnpm" | "yarn" | "bun", "run" | "run-script", Some(task)) => Some((Runner::Package, task)),
        ("pnpm" | "yarn", task, _) if !BUILT_IN.contains(&task) => Some((Runner::Package, task)),
        ("make", task, _) => Some((Runner::Make, task)),
        ("just", task, _) => Some((Runner::Just, task)),
        _ => None,
    };
    let is_name = |name: &str| {
        name.starts_with(char::is_alphanumeric)
            && name.chars().all(|character| character.is_alphanumeric() || "-_:".contains(character))
    };
    match task.filter(|(_, task)| is_name(task)) {
        Some((runner, task)) => {
            let (start, end) = (command.narrowed(program).start, command.narrowed(task).start + task.len());
            Some(Claim { range: start..end, ..command.claim(Kind::Task(runner), task) })
        }
        None => is_name(program).then(|| command.narrowed(program).claim(Kind::Program, program).guessed(true)),
    }
}
