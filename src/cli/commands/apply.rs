//! `apply`: takes an action of a finding.

use super::{Context, compact, edit, notes};
use crate::audit::Audit;
use crate::cli::terminal;
use crate::error::{Error, Exit, Result};
use crate::rules::{Action, Finding};

#[derive(clap::Args)]
pub struct Args {
    /// A finding's id, as `audit` shows it
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// Another action than the finding's first
    #[arg(long, value_name = "NAME")]
    action: Option<Action>,
    /// Why, for the commit message
    #[arg(long)]
    reason: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    context.deciding(|review| {
        let audit = context.audit(review.files())?;
        let chosen = args.ids.iter().map(|id| choose(&audit, id, args.action)).collect::<Result<Vec<_>>>()?;
        for (finding, action) in chosen {
            match action {
                _ if audit.store.page(&finding.note).is_some() && !review.files().exists(&finding.note) => {
                    terminal::say(format!("{} is put away already.", finding.note))
                }
                Action::Edit => _ = edit::note(review, &audit.store, &finding.note)?,
                Action::Compact => drop(compact::propose(context, review)?),
                _ => {
                    let mut decision = review.drafter(&audit.store).answer(&audit, finding, action)?;
                    decision.reasons.splice(..0, args.reason.clone());
                    notes::commit_or_say(review, decision)?;
                }
            }
        }
        Ok(())
    })
}

fn choose<'a>(audit: &'a Audit, id: &str, wanted: Option<Action>) -> Result<(&'a Finding, Action)> {
    let finding = match audit.findings.iter().filter(|finding| finding.id == id).collect::<Vec<_>>()[..] {
        [finding] => finding,
        [] => {
            return Err(Error::new(
                format!("no open finding has the id {id}"),
                "`git memtriage audit --hints` lists the ids; `git memtriage status` shows what is decided",
            ));
        }
        _ => {
            return Err(Error::new(
                format!("more than one finding has the id {id}"),
                "name the note instead, or use `git memtriage review`",
            ));
        }
    };
    let offered = finding.actions.iter().map(|action| action.name()).collect::<Vec<_>>().join(", ");
    // Any note can be verified or put away; the other actions belong to some findings only.
    let is_possible = |action: &Action| {
        finding.actions.contains(action)
            || matches!(action, Action::Archive | Action::Quarantine | Action::Verify | Action::Edit)
    };
    let action = wanted.or(finding.actions.first().copied()).filter(is_possible);
    Ok((
        finding,
        action.ok_or_else(|| {
            Error::new(format!("finding {id} does not have that action"), format!("it has: {offered}"))
        })?,
    ))
}
