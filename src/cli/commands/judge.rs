//! `brief` and `judge`: what git cannot prove goes to the user's own model.

use std::io::Read;
use std::time::Duration;

use super::*;
use crate::operations::brief::{self, Brief, Briefer, Sources};
use crate::operations::judge::ask::Judge;
use crate::operations::judge::{Judged, answer};
use crate::review::{Log, Review};
use crate::store::{Page, Trailers, trailers};
use crate::text::encoding;

#[derive(clap::Args)]
pub struct Notes {
    /// Without any, those with a warning, a mark or `changed`, worst first
    #[arg(value_name = "NOTE")]
    notes: Vec<String>,
    /// Every note
    #[arg(long, conflicts_with = "notes")]
    all: bool,
    /// Only the first N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    notes: Notes,
    /// claude, codex or gemini; or any command that takes a brief on standard input
    #[arg(long, value_name = "AGENT")]
    with: Option<String>,
    /// Take this answer, and ask no command; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["with", "all", "limit", "dry_run"])]
    verdicts: Option<PathBuf>,
    /// How many briefs are judged at a time
    #[arg(long, short, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Give the number and size of the briefs, and send none
    #[arg(long)]
    dry_run: bool,
}

/// `is_open` spares notes that were not named.
fn briefs(
    context: &Context,
    sources: &Sources,
    args: &Notes,
    is_open: impl Fn(&Page, &Brief) -> bool,
) -> Result<Vec<Brief>> {
    let (pages, briefer) = (brief::choose(sources, &args.notes, args.all)?, Briefer::of(sources, &context.clock));
    context.ui.step("Writing the briefs");
    let all = pages.into_iter().map(|page| (page, briefer.brief(page)));
    let open = all.filter(|(page, brief)| !args.notes.is_empty() || is_open(page, brief));
    Ok(open.map(|(_, brief)| brief).take(args.limit.unwrap_or(usize::MAX)).collect())
}

const NONE_IS_OPEN: &str =
    "No note has a warning, a mark or `changed` that is still to be judged. For every note, add --all.";

pub fn brief(parts: &[Context], args: &Notes) -> Result<Exit> {
    let context = args.notes.first().map_or(Ok(&parts[0]), |name| parts::owner_of(parts, name))?;
    let briefs = briefs(context, &Sources::of(context, context.files_as_decided()?)?, args, |_, _| true)?;
    if terminal::is_json() {
        print_json([place_json(&context.place), json!({ "limit": brief::MOST_BYTES, "briefs": briefs })]);
    } else if briefs.is_empty() {
        say(NONE_IS_OPEN);
    } else {
        terminal::document(&Vec::from_iter(briefs.into_iter().map(|brief| brief.text)).join("\n---\n\n"));
    }
    Ok(Exit::Done)
}

pub fn judge(parts: &[Context], args: &Args) -> Result<Exit> {
    let context = args.notes.notes.first().map_or(Ok(&parts[0]), |name| parts::owner_of(parts, name))?;
    let settings = &context.place.settings;
    let timeout = Duration::from_secs(args.timeout.unwrap_or(settings.judge_timeout));
    let judge = Judge { command: args.with.as_ref().unwrap_or(&settings.judge), jobs: args.jobs.into(), timeout };
    if args.dry_run {
        let sources = Sources::of(context, context.files_as_decided()?)?;
        print_sizes(&briefs(context, &sources, &args.notes, |_, brief| !judge.has_answered(brief))?);
        return Ok(Exit::Done);
    }
    let answer = args.verdicts.as_deref().map(read_answer).transpose()?;
    if answer.is_none() && judge.command.trim().is_empty() {
        let error = Error::new(
            "no judge is named",
            format!("name your agent: {judge} (or codex, or gemini)", judge = advice::command("judge --with claude")),
        );
        return Err(error.or(format!("or set `judge` in {}", folders::abbreviate(&folders::config_file()))));
    }
    let mut judged = Judged::default();
    let store = context.writable()?;
    let mut review = context.begin(&store)?;
    let (sources, known) = (Sources::of(context, review.files().clone())?, review.decisions.len());
    if let Some(answer) = answer {
        let ended = judged.take_answer(&mut review, &sources.audit, &answer);
        print(context, known, &judged)?;
        return ended.map(|()| Exit::Done);
    }
    let briefs = unanswered(context, &review, &sources, &judge, &args.notes)?;
    // The lock goes with the store: others may decide and sync while the model thinks.
    drop(review);
    drop(store);
    let ended = ask(context, &sources.audit, &judge, &briefs, &mut judged);
    print(context, known, &judged)?;
    ended.map(|()| Exit::Done)
}

fn read_answer(file: &Path) -> Result<String> {
    let source: Box<dyn Read> =
        if file == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(file).at(file)?) };
    let mut bytes = Vec::new();
    source.take(answer::MOST_BYTES as u64 + 1).read_to_end(&mut bytes).at(file)?;
    Ok(encoding::plain(&bytes))
}

fn unanswered(
    context: &Context,
    review: &Review,
    sources: &Sources,
    judge: &Judge,
    notes: &Notes,
) -> Result<Vec<Brief>> {
    let open =
        review.decisions.iter().map(|decision| Trailers::of(&decision.message)).filter(|ours| ours.is(Verb::Judge));
    let done = Vec::from_iter(open.filter_map(|ours| ours.get(trailers::NOTE).map(String::from)));
    let refused = Log::read(review.store)?.refused();
    let is_open = |page: &Page, brief: &Brief| {
        let fingerprint = Audit::fingerprint_of_note(page);
        !done.contains(&page.path)
            && !judge.has_answered(brief)
            && !refused.contains(&fingerprint)
            && !sources.audit.store.keeps(&fingerprint)
    };
    briefs(context, sources, notes, is_open)
}

fn ask(context: &Context, audit: &Audit, judge: &Judge, briefs: &[Brief], judged: &mut Judged) -> Result<()> {
    if briefs.is_empty() {
        say(NONE_IS_OPEN);
        return Ok(());
    }
    terminal::notice(&format!(
        "sending {} to `{}`, with text from your notes and your code",
        size_of(briefs),
        judge.command
    ));
    judge.ask(context, audit, briefs, judged)
}

fn size_of(briefs: &[Brief]) -> String {
    format!(
        "{} ({} KB)",
        count(briefs.len(), "brief"),
        briefs.iter().map(|brief| brief.bytes).sum::<usize>().div_ceil(1024)
    )
}

fn print_sizes(briefs: &[Brief]) {
    if terminal::is_json() {
        let listed = briefs.iter().map(|brief| json!({ "note": brief.note, "bytes": brief.bytes }));
        return print_json([
            json!({ "briefs": Value::from_iter(listed), "bytes": briefs.iter().map(|brief| brief.bytes).sum::<usize>() }),
        ]);
    }
    let row =
        |brief: &Brief| vec![Line::of(Tone::Strong, &brief.note), format!("{} KB", brief.bytes.div_ceil(1024)).into()];
    table::print(briefs.iter().map(row).collect());
    say(format!("{}; none was sent.", size_of(briefs)));
}

fn print(context: &Context, known: usize, judged: &Judged) -> Result<()> {
    let open = crate::operations::open_review::OpenReview::of(context)?;
    let new = Vec::from_iter(open.decisions.iter().skip(known));
    if terminal::is_json() {
        print_json([decisions::json(&open, &new), json!(judged)]);
        return Ok(());
    }
    decisions::print(&new);
    let row = |tone, what: &str, note: &String, words: &String| {
        vec![Line::of(tone, what), Line::of(Tone::Strong, note), words.into()]
    };
    let rejected = judged.rejected.iter().map(|rejected| row(Tone::Warning, "rejected", &rejected.note, &rejected.why));
    table::print(
        rejected
            .chain(judged.remarks.iter().map(|remark| row(Tone::Name, "remark", &remark.note, &remark.remark)))
            .collect(),
    );
    if new.is_empty() {
        say("The judge decided nothing.");
    } else {
        say("A receipt shows that the evidence is real, not that the reasoning is right: read the diff.");
        decisions::print_next_step(&open);
    }
    Ok(())
}
