//! `debt` and `debt apply`.

use super::*;
use crate::cli::terminal::editor::Draft;
use crate::debt::{Item, Status};
use crate::operations::debt::{self, Outcome, Request, settle};
use crate::operations::report;
use crate::store::Store;
use crate::text::{encoding, secrets, shorten};

/// How much of the target's section is shown above the new text.
const CONTEXT_LINES: usize = 8;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write pending updates, oldest first
    #[command(after_help = "Example:\n  git memtriage debt apply 5c1e9d0")]
    Apply(Apply),
    /// List them, as `debt` does
    #[command(hide = true)]
    Review,
}

#[derive(clap::Args)]
pub struct Apply {
    /// Items to write without a question; without any, each is offered
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Mark the items obsolete instead
    #[arg(long, requires = "ids")]
    obsolete: bool,
    /// Write this text instead of the diary's
    #[arg(long, requires = "ids", conflicts_with = "obsolete")]
    text: Option<String>,
    /// Write it in place of the target's statement that has another value
    #[arg(long, requires = "ids", conflicts_with = "obsolete")]
    replace: bool,
}

pub fn debt(context: &Context, command: Option<Command>) -> Result<Exit> {
    if let Some(Command::Apply(args)) = command {
        return deciding(context, |review| apply(context, review, &args));
    }
    let items = debt::list(context)?;
    let [pending, stale, applied, obsolete] = [Status::Pending, Status::Stale, Status::Applied, Status::Obsolete]
        .map(|status| items.iter().filter(|item| item.status == status).count());
    let totals =
        format!("{pending} pending, {stale} stale, {applied} already applied (silent fixes), {obsolete} obsolete");
    let row = |(number, item): (usize, &Item)| {
        let (text, age) = (shorten(&item.text, 100), format!("{}d", item.age_days));
        [number.to_string(), item.date.to_string(), item.target.clone(), text, item.status.name(), age]
    };
    match terminal::format() {
        Format::Json => print_json([json!({ "items": items })]),
        Format::Markdown => {
            let header = ["#", "Date", "Target", "Suggestion", "Status", "Age"];
            let table = report::table(header, (1..).zip(&items).map(row));
            terminal::document(&format!("## Memory Debt Report\n\n{table}\n**Totals**: {totals}\n"));
        }
        _ => {
            say(Line::of(Tone::Strong, "Memory Debt Report"));
            table::print(items.iter().map(text_row).collect());
            say(format!("Totals: {totals}"));
            if !items.is_empty() {
                terminal::next_step("Next: ", &advice::command("debt apply"));
            }
        }
    }
    Ok(Exit::Done)
}

fn text_row(item: &Item) -> Vec<Line> {
    let tone = if matches!(item.status, Status::Pending | Status::Stale) { Tone::Warning } else { Tone::Dim };
    let reason = item.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    vec![
        Line::of(Tone::Dim, &item.id),
        item.date.to_string().into(),
        Line::of(tone, item.status.name()),
        format!("{}d", item.age_days).into(),
        Line::of(Tone::Strong, &item.target),
        Line::from(shorten(&item.text, 200)).and(Tone::Dim, reason),
    ]
}

fn apply(context: &Context, review: &mut Review, args: &Apply) -> Result<()> {
    let request = Request {
        ids: &args.ids,
        marks_obsolete: args.obsolete,
        replaces: args.replace,
        text: args.text.as_deref(),
        offer,
    };
    let outcomes = debt::apply(context, review, &request)?;
    let [added, replaced, skipped, obsolete, ticked] =
        [Outcome::Applied, Outcome::Replaced, Outcome::Skipped, Outcome::Obsolete, Outcome::Ticked]
            .map(|outcome| outcomes.iter().filter(|known| **known == outcome).count());
    let applied = added + replaced;
    say(format!("{applied} applied, {skipped} skipped, {obsolete} marked obsolete, {ticked} silent fixes."));
    Ok(())
}

/// An item that fails is skipped.
fn offer(review: &mut Review, store: &Store, item: &Item) -> Option<Outcome> {
    ask(review, store, item).map_err(|cause| terminal::error(&cause)).unwrap_or(Some(Outcome::Skipped))
}

fn ask(review: &mut Review, store: &Store, item: &Item) -> Result<Option<Outcome>> {
    say("");
    let age = Line::of(Tone::Warning, format!("[{} {}d] ", item.status.name(), item.age_days));
    say(age.and(Tone::Strong, format!("{}:{}", item.source, item.line)));
    table::indented("> ", &item.text.as_str().into());
    let write = review.drafter(store).plan_write(item, &item.proposal.text)?;
    let known = encoding::plain(&review.files().read(&write.path).unwrap_or_default());
    let known = secrets::mask(&known);
    let section = known.lines().take(write.at).skip(write.at.saturating_sub(CONTEXT_LINES));
    let mut lines = vec![format!("+++ {}", write.path)];
    lines.extend(section.map(|line| format!(" {line}")).chain(write.lines.iter().map(|line| format!("+{line}"))));
    diff::print(&lines);
    let mut choices = vec![('a', "apply"), prompt::SKIP, ('e', "edit"), ('o', "obsolete"), prompt::QUIT];
    if let Some(rival) = &write.rival {
        table::indented(
            "",
            &Line::of(Tone::Warning, "The target has this with another value: ").and(Tone::Plain, shorten(rival, 200)),
        );
        choices.insert(1, ('r', "replace that"));
    }
    match prompt::choose("Action:", &choices) {
        'r' => settle(review, store, item, Some(&item.proposal.text), Outcome::Replaced).map(Some),
        'a' => settle(review, store, item, Some(&item.proposal.text), Outcome::Applied).map(Some),
        'e' => {
            let draft = Draft::new("proposal.md", format!("{}\n", item.proposal.text).as_bytes(), 1)?;
            draft.edit(&review.store.repo.root)?;
            let outcome = match encoding::plain(&draft.read()?).trim() {
                "" => Outcome::Skipped,
                text => settle(review, store, item, Some(text), Outcome::Applied)
                    .map_err(|cause| cause.or(format!("your text is in {}", draft.file.display())))?,
            };
            draft.discard();
            Ok(Some(outcome))
        }
        'o' => settle(review, store, item, None, Outcome::Obsolete).map(Some),
        's' => Ok(Some(Outcome::Skipped)),
        _ => Ok(None),
    }
}
