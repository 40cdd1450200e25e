//! `review`: one finding at a time, one keystroke each.

use std::io::IsTerminal;

use foldhash::HashSet;

use super::edit::{self, Edited, MOST_FAILURES};
use super::*;
use crate::operations::open_review::OpenReview;
use crate::operations::report::saved;
use crate::operations::walk::{self, Entry};
use crate::rules::{Action, Category, Finding, Severity, secret, stale};
use crate::store::Page;
use crate::text::shorten;

const MOST_DIFF_LINES: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// Only this kind of finding
    #[arg(long, default_value = "all")]
    category: Category,
    /// At most N entries
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Walk every hint too, and not only `stale`
    #[arg(long)]
    hints: bool,
    /// Walk a saved report instead of a fresh audit; without FILE, the latest
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    report: Option<Option<PathBuf>>,
}

const KEYS: [(char, Action); 7] = [
    ('f', Action::Fix),
    ('a', Action::Archive),
    ('c', Action::Compact),
    ('y', Action::Verify),
    ('n', Action::Quarantine),
    ('e', Action::Edit),
    ('k', Action::Keep),
];

/// The actions taken; `None` is a skip.
pub type Taken = Vec<Option<Action>>;

/// How far a walk over the parts has come.
#[derive(Default)]
struct Progress {
    taken: Taken,
    entries: usize,
    has_quit: bool,
}

pub fn review(global: &Global, parts: Vec<Context>, args: &Args) -> Result<Exit> {
    let (mut work, mut progress) = (Work::default(), Progress::default());
    // A saved report is of a store.
    for context in parts::to_decide_on(&parts)?.into_iter().take(if args.report.is_some() { 1 } else { 2 }) {
        if !progress.has_quit {
            work.on(context, |review| walk_part(context, review, args, &mut progress));
        }
    }
    if progress.entries > 0 {
        summarize(&progress.taken);
    } else if !work.has_failed() {
        say(format!("No entries in category {} for review.", args.category.name()));
    }
    if terminal::is_json() {
        return work.finish(&parts[0]);
    }
    work.failures()?;
    let open = OpenReview::of(&parts[0])?;
    if open.decisions.is_empty() {
        return Ok(Exit::Done);
    }
    if progress.entries > 0 && prompt::choose("Sync these changes now?", &[prompt::YES, prompt::NO]) == prompt::YES.0 {
        return sync::sync(global, parts, &sync::SyncArgs::default());
    }
    decisions::print_next_step(&open);
    Ok(Exit::Done)
}

fn walk_part(context: &Context, review: &mut Review, args: &Args, progress: &mut Progress) -> Result<Value> {
    let audit = context.audit_to_decide(review.files())?;
    let mut entries = match &args.report {
        Some(file) => {
            let folder = context.place.root.join(&context.place.settings.audit_dir);
            let (file, listed) = saved::open(file.as_deref(), &folder)?;
            say(format!("Found audit report: {}", folders::abbreviate(&file)));
            walk::from_report(context, &audit, listed)
        }
        None => {
            let is_shown =
                |finding: &&Finding| args.hints || finding.severity != Severity::Hint || finding.is(&stale::RULE);
            audit.findings.iter().filter(is_shown).map(Entry::of).collect()
        }
    };
    entries.retain(|entry| args.category == Category::All || entry.category == args.category);
    entries.sort_by_key(|entry| entry.category);
    entries.truncate(args.limit.unwrap_or(usize::MAX).saturating_sub(progress.entries));
    progress.entries += entries.len();
    let before = progress.taken.len();
    if !entries.is_empty() {
        progress.has_quit = !walk(context, review, &audit, &entries, &mut progress.taken);
    }
    Ok(json!({ "reviewed": progress.taken.len() - before }))
}

fn in_entries(number: usize) -> String {
    format!("{number} {}", if number == 1 { "entry" } else { "entries" })
}

/// Returns false where the user quits.
fn walk(context: &Context, review: &mut Review, audit: &Audit, entries: &[Entry], taken: &mut Taken) -> bool {
    let counts = Category::SECTIONS.map(|category| {
        format!("{} {}", entries.iter().filter(|entry| entry.category == category).count(), category.name())
    });
    say(format!("Categories: {}", counts.join(", ")));
    let share = if context.beside.is_some() { format!(" of {}", context.place.policy.name) } else { String::new() };
    say(format!("Reviewing {}{share}.", in_entries(entries.len())));
    let mut answered = HashSet::default();
    if std::io::stdin().is_terminal() && !by_cause::walk(context, review, entries, taken, &mut answered) {
        return false;
    }
    for (number, entry) in (1..).zip(entries) {
        if entry.finding.is_some_and(|finding| answered.contains(&finding.id)) || entry.is_settled(review, audit) {
            continue;
        }
        say("");
        let position = Line::of(Tone::Name, format!("[{} {number}/{}] ", entry.category.name(), entries.len()));
        let severity =
            entry.finding.map(|finding| (text::tone_of(finding.severity), format!("  {}", finding.severity.name())));
        let (tone, severity) = severity.unwrap_or((Tone::Plain, String::new()));
        say(position.and(Tone::Strong, &entry.note).and(tone, severity));
        present(review, audit, entry);
        let Some(action) = settle(context, review, audit, entry) else { return false };
        taken.push(action);
    }
    true
}

fn present(review: &Review, audit: &Audit, entry: &Entry) {
    let masked = |page: &Page| secret::masked_text(page, &audit.store.place.settings);
    let current =
        |path: &str| Page::from_bytes(path, masked(&Page::read(path, review.files().read_dated(path))).as_bytes());
    let (note, known) = (current(&entry.note), audit.store.page(&entry.note));
    let field = |label: &str, value: &str| table::indented("> ", &Line::of(Tone::Dim, label).and(Tone::Plain, value));
    if let Some(known) = known.filter(|known| !audit.store.is_index(&known.path)) {
        field("", &format!("\"{}\"", shorten(note.description(), 200)));
        let days_since = |day| usize::try_from(review.clock.days_since(day)).unwrap_or(0);
        let age = |day| format!("{day} ({} ago)", count(days_since(day), "day"));
        let verified = match (note.date("last_verified"), audit.evidence.records.of(known).changed) {
            (Some(day), _) => age(day),
            (None, Some(time)) => format!("never; last changed {}", age(review.clock.day_of(time))),
            (None, None) => "never".into(),
        };
        field("last-verified: ", &verified);
    }
    table::indented("> ", &Line::of(Tone::Dim, "reason: ").and(Tone::Warning, &entry.reason));
    if let Some(finding) = entry.finding {
        let has_line = finding.span.is_some() || (finding.line > 1 && finding.severity == Severity::Error);
        let text = known.map(masked).unwrap_or_default();
        if has_line && let Some(line) = text.lines().nth(finding.line.saturating_sub(1)) {
            field(&format!("line {}: ", finding.line), &shorten(line, 300));
        }
        if let Some(detail) = finding.evidence.detail.as_ref().filter(|detail| !entry.reason.contains(*detail)) {
            field("evidence: ", detail);
        }
    }
    if let Some(other) = entry.other.as_deref().map(current) {
        field(&format!("{}: ", other.path), &format!("\"{}\"", shorten(other.description(), 200)));
        let lines = diff::between(&note.path, &other.path, &note.text, &other.text);
        diff::print(&lines[..lines.len().min(MOST_DIFF_LINES)]);
        if lines.len() > MOST_DIFF_LINES {
            say(Line::of(Tone::Dim, format!("… and {} more", count(lines.len() - MOST_DIFF_LINES, "line"))));
        }
    }
}

/// Asks until an action works. `None` ends the walk.
fn settle(context: &Context, review: &mut Review, audit: &Audit, entry: &Entry) -> Option<Option<Action>> {
    let offered = KEYS.into_iter().filter(|(_, action)| entry.offers(*action, audit));
    let offered = offered.map(|(key, action)| (key, action.name()));
    let choices: Vec<(char, &str)> = offered.chain([prompt::SKIP, prompt::QUIT]).collect();
    for _ in 0..MOST_FAILURES {
        let key = prompt::choose("Action:", &choices);
        let Some((_, action)) = KEYS.into_iter().find(|(known, _)| *known == key) else {
            return (key == prompt::SKIP.0).then_some(None);
        };
        match act(context, review, audit, entry, action) {
            Ok(Edited::Saved) => return Some(Some(action)),
            Ok(Edited::Skipped) => return Some(None),
            Ok(Edited::Quit) => return None,
            Err(cause) => {
                terminal::error(&cause);
                match (action, cause.exit) {
                    (Action::Edit, Exit::Findings) => break,
                    // There is no editor to try again with.
                    (Action::Edit, _) => return Some(None),
                    _ => {}
                }
            }
        }
    }
    say(format!("Stopping: {} failed three times.", entry.note));
    None
}

fn act(context: &Context, review: &mut Review, audit: &Audit, entry: &Entry, action: Action) -> Result<Edited> {
    match action {
        Action::Edit => {
            return edit::note(review, &audit.store, &entry.note, entry.finding.map_or(1, |finding| finding.line));
        }
        Action::Compact => _ = tidy::compact_in(context, review)?,
        _ => _ = review.commit(entry.decision(review.drafter(&audit.store), audit, action)?)?,
    }
    Ok(Edited::Saved)
}

fn summarize(taken: &Taken) {
    say("");
    say(format!("Reviewed {}:", in_entries(taken.len())));
    let times = |action| taken.iter().filter(|known| **known == action).count();
    let row = |word: &str, times: usize| say(format!("  {word:<12} {times}"));
    row("verified:", times(Some(Action::Verify)));
    row("quarantined:", times(Some(Action::Quarantine)));
    row("edited:", times(Some(Action::Edit)));
    row("skipped:", times(None));
    let rare = [
        ("fixed:", Action::Fix),
        ("archived:", Action::Archive),
        ("compacted:", Action::Compact),
        ("kept:", Action::Keep),
    ];
    for (word, action) in rare.into_iter().filter(|(_, action)| taken.contains(&Some(*action))) {
        row(word, times(Some(action)));
    }
}
