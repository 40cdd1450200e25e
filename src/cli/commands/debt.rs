//! `debt` and `debt apply`.

use serde_json::json;

use super::Context;
use crate::cli::Format;
use crate::cli::report::{self, markdown};
use crate::cli::terminal::editor::Draft;
use crate::cli::terminal::{self, Line, Tone, prompt, table};
use crate::debt::{self, Item, Status, target};
use crate::disk::read_regular;
use crate::error::{Error, Exit, Result};
use crate::review::Review;
use crate::store::Store;
use crate::text::{encoding, shorten};

/// How much of the target's section is shown above the new text.
const CONTEXT_LINES: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write pending updates, oldest first
    #[command(after_help = "Example:\n  git memtriage debt apply 5c1e9d0")]
    Apply(Apply),
    /// List them, as `debt` does
    #[command(hide = true)]
    Review,
}

#[derive(clap::Args)]
struct Apply {
    /// Items to write without a question; without any, each is offered
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Mark the items obsolete instead
    #[arg(long, requires = "ids")]
    obsolete: bool,
    /// Write this text instead of the diary's
    #[arg(long, requires = "ids", conflicts_with = "obsolete")]
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Applied,
    Skipped,
    Obsolete,
    Ticked,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    if let Some(Command::Apply(args)) = &args.command {
        return context.deciding(|review| apply(context, review, args));
    }
    let read = |file: &std::path::Path| {
        read_regular(file).inspect_err(|cause| terminal::notice(&format!("{} {cause}", file.display()))).ok()
    };
    let items = debt::items(&context.load(&context.files())?, &context.files(), &context.clock, read)?;
    let total = |status: Status| items.iter().filter(|item| item.status == status).count();
    let totals = format!(
        "{} pending, {} stale, {} already applied (silent fixes), {} obsolete",
        total(Status::Pending),
        total(Status::Stale),
        total(Status::Applied),
        total(Status::Obsolete)
    );
    let row = |(number, item): (usize, &Item)| {
        [
            number.to_string(),
            item.date.to_string(),
            item.target.clone(),
            shorten(&item.text, 100),
            item.status.name(),
            format!("{}d", item.age_days),
        ]
    };
    match context.format {
        Format::Json => report::print_json([json!({ "items": items })]),
        Format::Markdown => {
            let table =
                markdown::table(["#", "Date", "Target", "Suggestion", "Status", "Age"], (1..).zip(&items).map(row));
            terminal::document(&format!("## Memory Debt Report\n\n{table}\n**Totals**: {totals}\n"));
        }
        _ => {
            terminal::say(Line::of(Tone::Strong, "Memory Debt Report"));
            table::print(items.iter().map(text_row).collect());
            terminal::say(format!("Totals: {totals}"));
            items.first().inspect(|_| terminal::next_step("Next: ", "git memtriage debt apply"));
        }
    }
    Ok(Exit::Done)
}

fn text_row(item: &Item) -> Vec<Line> {
    let tone = if matches!(item.status, Status::Pending | Status::Stale) { Tone::Warning } else { Tone::Dim };
    let reason = item.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    let lead = [
        Line::of(Tone::Dim, &item.id),
        item.date.to_string().into(),
        Line::of(tone, item.status.name()),
        format!("{}d", item.age_days).into(),
        Line::of(Tone::Strong, &item.target),
    ];
    lead.into_iter().chain([Line::from(shorten(&item.text, 200)).and(Tone::Dim, reason)]).collect()
}

fn apply(context: &Context, review: &mut Review, args: &Apply) -> Result<()> {
    let store = context.load(review.files())?;
    let read = |file: &std::path::Path| {
        review.read_outside(file).inspect_err(|cause| terminal::notice(&cause.to_string())).ok().flatten()
    };
    let mut items = debt::items(&store, review.files(), &context.clock, read)?;
    if let Some(id) = args.ids.iter().find(|id| items.iter().all(|item| item.id != **id)) {
        return Err(Error::new(
            format!("no open item has the id {id}"),
            "`git memtriage debt` lists the ids; `git memtriage status` shows what is decided",
        ));
    }
    items.retain(|item| args.ids.is_empty() || args.ids.contains(&item.id));
    let mut fates = Vec::new();
    for mut item in items {
        // An earlier item may just have written the same thing.
        target::judge(&mut item, &store, review.files());
        let fate = match item.status {
            _ if args.obsolete => Some(settle(review, &store, &item, None, Fate::Obsolete)?),
            Status::Applied => Some(settle(review, &store, &item, None, Fate::Ticked)?),
            Status::Obsolete if !args.ids.is_empty() && item.path.is_some() => {
                return Err(Error::new(
                    format!("item {} is obsolete: {}", item.id, item.reason.unwrap_or_default()),
                    format!("git memtriage debt apply {} --obsolete", item.id),
                ));
            }
            _ if !args.ids.is_empty() => Some(settle(
                review,
                &store,
                &item,
                Some(args.text.as_ref().unwrap_or(&item.proposal.text)),
                Fate::Applied,
            )?),
            Status::Obsolete => continue,
            Status::Pending | Status::Stale => offer(review, &store, &item).unwrap_or_else(|cause| {
                terminal::error(&cause);
                Some(Fate::Skipped)
            }),
        };
        let Some(fate) = fate else { break };
        fates.push(fate);
    }
    let [applied, skipped, obsolete, ticked] = [Fate::Applied, Fate::Skipped, Fate::Obsolete, Fate::Ticked]
        .map(|fate| fates.iter().filter(|known| **known == fate).count());
    terminal::say(format!("{applied} applied, {skipped} skipped, {obsolete} marked obsolete, {ticked} silent fixes."));
    Ok(())
}

fn settle(review: &mut Review, store: &Store, item: &Item, text: Option<&str>, fate: Fate) -> Result<Fate> {
    let drafter = review.drafter(store);
    let write = text.map(|text| drafter.plan_write(item, text)).transpose()?;
    let status = if fate == Fate::Obsolete { Status::Obsolete } else { Status::Applied };
    review.commit(drafter.pay(item, write, status, review.read_outside(&item.diary)?)).map(|_| fate)
}

/// `None` where the user quits.
fn offer(review: &mut Review, store: &Store, item: &Item) -> Result<Option<Fate>> {
    let mut text = item.proposal.text.clone();
    terminal::say("");
    terminal::say(
        Line::of(Tone::Warning, format!("[{} {}d] ", item.status.name(), item.age_days))
            .and(Tone::Strong, format!("{}:{}", item.source, item.line)),
    );
    table::indented("> ", &item.text.as_str().into());
    let write = review.drafter(store).plan_write(item, &text)?;
    let known = crate::text::secrets::mask(&encoding::plain(&review.files().read(&write.path).unwrap_or_default()))
        .into_owned();
    let section =
        known.lines().take(write.at).skip(write.at.saturating_sub(CONTEXT_LINES)).map(|line| format!(" {line}"));
    report::diff::print(
        &[format!("+++ {}", write.path)]
            .into_iter()
            .chain(section)
            .chain(write.lines.iter().map(|line| format!("+{line}")))
            .collect::<Vec<_>>(),
    );
    match prompt::choose("Action:", &[('a', "apply"), prompt::SKIP, ('e', "edit"), ('o', "obsolete"), prompt::QUIT]) {
        'a' => settle(review, store, item, Some(&text), Fate::Applied).map(Some),
        'e' => {
            let draft = Draft::new("proposal.md", format!("{text}\n").as_bytes())?;
            draft.edit(&review.store.repo.root)?;
            text = encoding::plain(&draft.read()?).trim().to_string();
            let fate = if text.is_empty() {
                Ok(Fate::Skipped)
            } else {
                settle(review, store, item, Some(&text), Fate::Applied)
            };
            let fate = fate.map_err(|cause| cause.or(format!("your text is in {}", draft.file.display())))?;
            draft.discard();
            Ok(Some(fate))
        }
        'o' => settle(review, store, item, None, Fate::Obsolete).map(Some),
        's' => Ok(Some(Fate::Skipped)),
        _ => Ok(None),
    }
}
