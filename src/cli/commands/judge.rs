//! `brief` and `judge`: what git cannot prove goes to the user's own model.

use std::io::Read;
use std::time::Duration;

use super::*;
use crate::operations::brief::{self, Brief, Briefs, Sources, Wanted};
use crate::operations::judge::ask::Judge;
use crate::operations::judge::{Judged, answer};
use crate::review::StoreRepo;
use crate::text::{encoding, safe};

const NONE_IS_DUE: &str =
    "Nothing is due: all has been read, and nothing since bears on it. For every note, add --all.";

#[derive(clap::Args)]
pub struct Notes {
    /// Without any, what is due: notes with a warning or a stopgap, then the lapsed, then the never read
    #[arg(value_name = "NOTE")]
    notes: Vec<String>,
    /// Every note
    #[arg(long, conflicts_with = "notes")]
    all: bool,
    /// The statements that these commits bear on, such as main...HEAD, in one brief
    #[arg(long, conflicts_with_all = ["notes", "all", "limit"])]
    range: Option<String>,
    /// Only the first N [default for what is due: 25]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Notes {
    /// The words that choose the same notes again, each after a space.
    fn as_typed(&self) -> String {
        let range = self.range.iter().map(|range| format!("--range {}", safe::argument(range)));
        let flags =
            range.chain(self.limit.map(|limit| format!("--limit {limit}"))).chain(self.all.then(|| "--all".into()));
        flags
            .chain(self.notes.iter().map(|note| safe::argument(note).to_string()))
            .map(|word| format!(" {word}"))
            .collect()
    }

    fn wanted(&self) -> Wanted {
        Wanted { names: self.notes.clone(), all: self.all, range: self.range.clone(), limit: self.limit }
    }
}

#[derive(clap::Args)]
pub struct Pace {
    /// How many briefs are judged at a time
    #[arg(long, short, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    notes: Notes,
    /// claude, codex or gemini; or any command that takes a brief on standard input
    #[arg(long, value_name = "AGENT")]
    with: Option<String>,
    /// Take this answer, and ask no command; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["with", "all", "range", "limit", "dry_run"])]
    verdicts: Option<PathBuf>,
    #[command(flatten)]
    pace: Pace,
    /// Give the number and size of the briefs, and send none
    #[arg(long)]
    dry_run: bool,
}

/// What came of a judge's answers, apart from the decisions.
#[derive(Default)]
pub struct Heard {
    judged: Judged,
    /// How many briefs were sent; `None` where the answer came from a file.
    sent: Option<usize>,
    /// How many more notes are due.
    left: usize,
    is_of_range: bool,
}

fn sources_of<'a>(parts: &[&'a Context]) -> Result<Vec<Sources<'a>>> {
    parts.iter().map(|context| Sources::of(context)).collect()
}

/// A store that its agent manages takes no verdict, so it is left out where there is another part.
fn to_judge(parts: &[Context]) -> Vec<&Context> {
    parts.iter().filter(|context| parts.len() == 1 || StoreRepo::require_changeable(&context.place).is_ok()).collect()
}

fn say_none(is_of_range: bool) {
    say(if is_of_range { "That range bears on no statement that can be judged now." } else { NONE_IS_DUE });
}

fn say_left(left: usize) {
    if left > 0 {
        terminal::notice(&format!("{} due after these; the next run goes on with them", count(left, "more note")));
    }
}

pub fn brief(parts: &[Context], args: &Notes) -> Result<Exit> {
    let Briefs { briefs, left } = brief::write(&sources_of(&Vec::from_iter(parts))?, &args.wanted())?;
    if terminal::is_json() {
        print_json([place_json(&parts[0].place), json!({ "limit": brief::MOST_BYTES, "briefs": briefs, "due": left })]);
    } else if briefs.is_empty() {
        say_none(args.range.is_some());
    } else {
        terminal::document(&Vec::from_iter(briefs.into_iter().map(|brief| brief.text)).join("\n---\n\n"));
        say_left(left);
    }
    Ok(Exit::Done)
}

pub fn judge(parts: &[Context], args: &Args) -> Result<Exit> {
    let (chosen, wanted, mut work) = (to_judge(parts), args.notes.wanted(), Work::default());
    if args.dry_run {
        print_sizes(&brief::write(&sources_of(&chosen)?, &wanted)?, &args.notes);
        return Ok(Exit::Done);
    }
    let heard = match (&args.verdicts, args.with.as_ref().unwrap_or(&parts[0].place.settings.judge)) {
        (Some(file), _) => {
            let (answer, sources, mut heard) = (read_answer(file)?, sources_of(&chosen)?, Heard::default());
            let outcome = heard.judged.take_answer(&sources, &answer);
            heard.add_to(&mut work, outcome)
        }
        (None, agent) if agent.trim().is_empty() => {
            let next = format!("name your agent: {} (claude, codex or gemini)", judge_with_usual_agent());
            let setting = format!("or set `judge` in {}", folders::abbreviate(&folders::config_file()));
            return Err(Error::new("no judge is named", next).or(setting));
        }
        (None, agent) => hear(&mut work, &chosen, &wanted, agent, &args.pace),
    };
    work.finish_with(&parts[0], |_| heard.print())
}

fn judge_with_usual_agent() -> String {
    advice::command(format!("judge --with {}", agents::usual_judge().unwrap_or("claude")))
}

/// Has an agent read what is wanted. Its decisions, and any failure, go to `work`.
pub fn hear(work: &mut Work, parts: &[&Context], wanted: &Wanted, agent: &str, pace: &Pace) -> Heard {
    let mut heard = Heard { is_of_range: wanted.range.is_some(), ..Heard::default() };
    let outcome = sources_of(parts).and_then(|sources| {
        let Briefs { briefs, left } = brief::write(&sources, wanted)?;
        (heard.sent, heard.left) = (Some(briefs.len()), left);
        let Some(first) = parts.first().filter(|_| !briefs.is_empty()) else { return Ok(()) };
        terminal::notice(&format!(
            "sending {} to `{agent}`, with text from your notes and your code",
            size_of(&briefs)
        ));
        let timeout = Duration::from_secs(pace.timeout.unwrap_or(first.place.settings.judge_timeout));
        Judge { command: agent, jobs: pace.jobs.into(), timeout }.ask(&sources, &briefs, &mut heard.judged)
    });
    heard.add_to(work, outcome)
}

impl Heard {
    fn add_to(self, work: &mut Work, outcome: Result<()>) -> Self {
        work.note_added(self.judged.decided.clone());
        work.take_for_all(report::merged([json!(self.judged), json!({ "due": self.left })]), outcome);
        self
    }

    pub fn print(&self) {
        let Judged { rejected, remarks, decided } = &self.judged;
        let row = |tone, what: &str, note: &String, words: &String| {
            vec![Line::of(tone, what), Line::of(Tone::Strong, note), words.into()]
        };
        let rejected = rejected.iter().map(|rejected| row(Tone::Warning, "rejected", &rejected.note, &rejected.why));
        let remarks = remarks.iter().map(|remark| row(Tone::Name, "remark", &remark.note, &remark.remark));
        table::print(rejected.chain(remarks).collect());
        match self.sent {
            Some(0) => say_none(self.is_of_range),
            _ if decided.is_empty() => say("The judge decided nothing."),
            _ => say("A receipt shows that the evidence is real, not that the reasoning is right: read the diff."),
        }
        say_left(self.left);
    }
}

fn read_answer(file: &Path) -> Result<String> {
    let source: Box<dyn Read> =
        if file == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(file).at(file)?) };
    let mut bytes = Vec::new();
    source.take(answer::MOST_BYTES as u64 + 1).read_to_end(&mut bytes).at(file)?;
    Ok(encoding::plain(&bytes))
}

fn bytes_of(briefs: &[Brief]) -> usize {
    briefs.iter().map(|brief| brief.bytes).sum()
}

fn size_of(briefs: &[Brief]) -> String {
    format!("{} ({} KB)", count(briefs.len(), "brief"), bytes_of(briefs).div_ceil(1024))
}

fn print_sizes(Briefs { briefs, left }: &Briefs, notes: &Notes) {
    if terminal::is_json() {
        let listed = briefs.iter().map(|brief| json!({ "note": brief.note, "bytes": brief.bytes }));
        return print_json([json!({ "briefs": Value::from_iter(listed), "bytes": bytes_of(briefs), "due": left })]);
    }
    let row =
        |brief: &Brief| vec![Line::of(Tone::Strong, &brief.note), format!("{} KB", brief.bytes.div_ceil(1024)).into()];
    table::print(briefs.iter().map(row).collect());
    say_left(*left);
    match briefs.is_empty() {
        true => say(format!("{}; none was sent.", size_of(briefs))),
        false => terminal::next_step(
            &format!("{}; none was sent. To send them: ", size_of(briefs)),
            &(judge_with_usual_agent() + &notes.as_typed()),
        ),
    }
}
