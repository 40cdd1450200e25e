//! `publish`: the open review as a branch on the remote, and the words for its pull request.

use super::*;
use crate::review::{Branch, branch};
use crate::sync::publish;
use crate::text::{safe, secrets, shorten};

/// A forge cuts a longer body.
const MOST_LISTED: usize = 150;

pub fn publish(context: &Context, pushes_all: bool) -> Result<Exit> {
    let store = context.writable()?;
    let review =
        Branch::find(&store)?.ok_or_else(|| Error::new("no review is open", "start one: git memtriage fix"))?;
    let target = publish::run(&store, &review, pushes_all)?;
    let title = format!("Review the agent's memory: {}", count(review.decisions.len(), "decision"));
    let mut body =
        "Each commit is one decision, with its evidence. `git revert` takes any of them back.\n\n".to_string();
    // In backticks a forge makes no link, mention or closing keyword of a note's words.
    let literal = |text: &str| format!("`{}`", safe::line(&secrets::mask(&shorten(text, 160))).replace('`', "'"));
    for decision in review.decisions.iter().take(MOST_LISTED) {
        let reason = Some(decisions::reason(decision)).filter(|reason| !reason.is_empty());
        body += &format!(
            "- {}{}\n",
            literal(decision.subject()),
            reason.map(|reason| format!(": {}", literal(reason))).unwrap_or_default()
        );
    }
    if review.decisions.len() > MOST_LISTED {
        body += &format!("- and {} more\n", review.decisions.len() - MOST_LISTED);
    }
    if terminal::is_json() {
        let published = json!({ "remote": target.remote, "branch": branch::short_name(&target.name), "title": title, "body": body });
        print_json([decisions::json(&review.name, &review.decisions, 0), published]);
    } else {
        say(format!("Pushed {target}; nothing has landed. For its pull request:"));
        terminal::document(&format!("\n{title}\n\n{body}\n"));
        terminal::next_step("When it is merged: ", "git memtriage sync");
    }
    Ok(Exit::Done)
}
