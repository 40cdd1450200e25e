//! `publish`: the open review as a branch on the remote, and the words for its pull request.

use super::*;
use crate::operations::trunk;
use crate::review::branch;
use crate::sync::{Allowed, publish};
use crate::text::{safe, secrets, shorten};

/// A forge cuts a longer body.
const MOST_LISTED: usize = 150;

#[derive(clap::Args)]
pub struct Args {
    /// Push it even if it stands on unpushed commits to the code
    #[arg(long)]
    push_all: bool,
    /// Push broken notes, and the deletion of much of the store, too
    #[arg(long)]
    push_held: bool,
}

pub fn publish(context: &Context, args: &Args) -> Result<Exit> {
    let store = context.writable()?;
    trunk::drop_unproven(context, &store)?;
    let published = publish::run(&store, &context.clock, Allowed { code: args.push_all, harm: args.push_held })?;
    let target = &published.target;
    let title = format!("Review the agent's memory: {}", count(published.decisions.len(), "decision"));
    let mut body =
        "Each commit is one decision, with its evidence. `git revert` takes any of them back.\n\n".to_string();
    // In backticks a forge makes no link, mention or closing keyword of a note's words.
    let literal = |text: &str| format!("`{}`", safe::line(&secrets::mask(&shorten(text, 160))).replace('`', "'"));
    for decision in published.decisions.iter().take(MOST_LISTED) {
        let reason = Some(decisions::reason(decision)).filter(|reason| !reason.is_empty());
        body += &format!(
            "- {}{}\n",
            literal(decision.subject()),
            reason.map(|reason| format!(": {}", literal(reason))).unwrap_or_default()
        );
    }
    if published.decisions.len() > MOST_LISTED {
        body += &format!("- and {} more\n", published.decisions.len() - MOST_LISTED);
    }
    if terminal::is_json() {
        let pushed = json!({
            "remote": target.remote, "branch": branch::short_name(&target.name), "title": title, "body": body,
            "not_pushed": published.not_pushed,
        });
        print_json([decisions::json(&published.review, &published.decisions, 0), pushed]);
    } else {
        say(format!("Pushed {target}; nothing has landed. For its pull request:"));
        terminal::document(&format!("\n{title}\n\n{body}\n"));
        terminal::next_step("When it is merged: ", "git memtriage sync");
    }
    Ok(exit_with(!published.not_pushed.is_empty()))
}
