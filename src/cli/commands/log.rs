//! `log`: past reviews and agent sessions.

use super::*;
use crate::operations::log::{self, Event};
use crate::review::log::Kind;
use crate::review::snapshot::Tally;

/// Of a large change, the text names this many notes; the JSON names all.
const MOST_NAMED: usize = 10;

struct Row<'a> {
    event: Event<'a>,
    day: chrono::NaiveDate,
    /// Of the first part that the command covers.
    tally: Tally,
    /// Of the instruction files beside a store.
    beside: Option<Tally>,
}

pub fn log(parts: &[Context], limit: Option<usize>) -> Result<Exit> {
    let (books, first) = (log::books(parts)?, &parts[0]);
    let mut rows = Vec::new();
    for event in log::events(&books).into_iter().take(limit.unwrap_or(usize::MAX)) {
        let (mut tally, mut beside) = (Tally::default(), None);
        for (book, episode) in &event.shares {
            let own = Tally::of(&book.store, &episode.changes(&book.store)?);
            if book.store.place.root == first.place.root { tally = own } else { beside = Some(own) }
        }
        let day = first.clock.day_of(event.first().commits.first().map_or(0, |last| last.time));
        rows.push(Row { event, day, tally, beside });
    }
    if terminal::is_json() {
        print_json([json!({ "entries": Value::from_iter(rows.iter().map(Row::json)) })]);
    } else if rows.is_empty() {
        say("No review has landed and no agent session is on record yet.");
    } else {
        terminal::paged(&first.place.root, || rows.into_iter().for_each(Row::print));
    }
    Ok(Exit::Done)
}

impl Row<'_> {
    fn is_undone(&self) -> bool {
        self.event.shares.iter().all(|(book, episode)| book.log.is_undone(episode))
    }

    fn json(&self) -> Value {
        let commits = self.event.commits().into_iter().map(|(book, commit)| {
            json!({ "commit": commit.id.to_string(), "subject": commit.subject(), "reverted": book.log.is_reverted(commit) })
        });
        let (episode, tally) = (self.event.first(), &self.tally);
        let mut entry = json!({
            "kind": episode.kind, "id": episode.id, "date": self.day, "undone": self.is_undone(),
            "added": tally.added, "changed": tally.changed, "deleted": tally.deleted,
            "commits": Value::from_iter(commits),
        });
        if let Some(beside) = &self.beside {
            entry["instructions"] = json!(beside);
        }
        entry
    }

    fn print(self) {
        let (episode, commits) = (self.event.first(), self.event.commits());
        let undone = if self.is_undone() {
            "  (undone)"
        } else if commits.iter().any(|(book, commit)| book.log.is_reverted_in_part(commit)) {
            "  (partly undone)"
        } else {
            ""
        };
        let mut tally = self.tally;
        tally.add(self.beside.unwrap_or_default());
        let decisions = if episode.kind == Kind::Review {
            format!("{}: ", count(commits.len(), "decision"))
        } else {
            String::new()
        };
        let title = Line::of(Tone::Warning, format!("{} {}", format!("{:?}", episode.kind).to_lowercase(), episode.id));
        say(title.and(Tone::Plain, format!("  {}  {decisions}{tally}", self.day)).and(Tone::Dim, undone));
        let lists =
            [('+', Tone::Good, &tally.added), ('~', Tone::Plain, &tally.changed), ('-', Tone::Bad, &tally.deleted)];
        for (sign, tone, notes) in lists {
            notes.iter().take(MOST_NAMED).for_each(|note| say(Line::of(tone, format!("    {sign} {note}"))));
            if notes.len() > MOST_NAMED {
                say(Line::of(tone, format!("    {sign} and {} more", notes.len() - MOST_NAMED)));
            }
        }
    }
}
