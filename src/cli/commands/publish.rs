//! `publish`: the open review as a branch on the remote, and the words for its pull request.

use super::*;
use crate::operations::open_review::OpenReview;
use crate::operations::trunk;
use crate::review::{branch, numbers, split};
use crate::sync::Allowed;
use crate::sync::publish::{self, Published};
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

pub fn publish(parts: &[Context], args: &Args) -> Result<Exit> {
    let open = OpenReview::of(&parts[0])?;
    let has_share = |context: &&Context| open.parts.iter().any(|part| part.store.place.root == context.place.root);
    let mut sharing = Vec::from_iter(parts.iter().filter(has_share));
    if let ([notes, files], [one, other]) = (&sharing[..], &open.parts[..]) {
        if !notes.shares_repository_with(files)? {
            let command = advice::command("publish --notes");
            terminal::notice(&format!(
                "the notes' part is private, and stays here; to push that to its own remote: {command}"
            ));
            sharing.remove(0);
        } else if one.branch.name == other.branch.name {
            sharing.pop();
        }
    }
    let mut keys = vec![decisions::json(&open, &[])];
    let mut has_held_some = false;
    for context in &sharing {
        let store = context.writable()?;
        // Only a store can screen its notes, so the instruction files never push a branch that they share.
        if context.beside.is_none() || !context.is_store() {
            split::if_shared(&store, &context.clock)?;
        }
        trunk::drop_unproven(context, &store)?;
        let published = publish::run(&store, &context.clock, Allowed { code: args.push_all, harm: args.push_held })?;
        has_held_some |= !published.not_pushed.is_empty();
        let own = describe(&published, context);
        keys.push(if keys.len() == 1 { own } else { json!({ "instructions": own }) });
    }
    if terminal::is_json() {
        print_json(keys);
    } else if sharing.is_empty() {
        say("No review is open, so there is nothing to publish.");
    }
    Ok(exit_with(has_held_some))
}

/// Prints the words for the pull request, and returns the keys for JSON.
fn describe(published: &Published, context: &Context) -> Value {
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
    if !terminal::is_json() {
        say(format!("Pushed {target}; nothing has landed. For its pull request:"));
        terminal::document(&format!("\n{title}\n\n{body}\n"));
        // To the instruction files, a forge's commit is one like any other, and the user's to pull.
        let lead = if context.is_store() { "When it is merged: " } else { "When it is merged, run `git pull`, then: " };
        terminal::next_step(lead, &advice::command("sync"));
    }
    let listed = numbers::listed(&published.decisions).into_iter();
    json!({
        "review": branch::short_name(&published.review),
        "decisions": Value::from_iter(listed.map(|(number, commit)| decisions::one_json(Some(number), commit))),
        "remote": target.remote, "branch": branch::short_name(&target.name), "title": title, "body": body,
        "not_pushed": published.not_pushed,
    })
}
