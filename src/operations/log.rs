//! Past reviews and agent sessions, of all parts together.

use super::Context;
use crate::advice;
use crate::error::{Error, Result};
use crate::git::Commit;
use crate::review::log::{Episode, Kind};
use crate::review::{Log, StoreRepo, wipe};
use crate::sync::choose;

/// One part's repository and its log.
pub struct Book {
    pub store: StoreRepo,
    pub log: Log,
}

/// A review, with its share in each part; or a session.
pub struct Event<'a> {
    pub shares: Vec<(&'a Book, &'a Episode)>,
}

/// Of each part that is under git. It is an error if none is.
pub fn books(parts: &[Context]) -> Result<Vec<Book>> {
    let mut books = Vec::new();
    for context in parts {
        if let Some(store) = context.find_repo()? {
            wipe::warn(&store)?;
            books.push(Book { log: Log::read(&store)?, store });
        }
    }
    match parts.first() {
        Some(first) if books.is_empty() => first.open_repo().map(|_| books),
        _ => Ok(books),
    }
}

/// Newest first.
pub fn events(books: &[Book]) -> Vec<Event<'_>> {
    let mut events: Vec<Event> = Vec::new();
    for (number, book) in books.iter().enumerate() {
        for episode in &book.log.episodes {
            let share = (book, episode);
            let is_same = |event: &Event| event.first().kind == Kind::Review && event.first().id == episode.id;
            let is_older = |event: &Event| time_of(event.first()) < time_of(episode);
            match (number, events.iter().position(is_same)) {
                (0, _) => events.push(Event { shares: vec![share] }),
                (_, Some(at)) => events[at].shares.push(share),
                (_, None) => events
                    .insert(events.iter().position(is_older).unwrap_or(events.len()), Event { shares: vec![share] }),
            }
        }
    }
    events
}

/// When its last commit was made.
pub fn time_of(episode: &Episode) -> i64 {
    episode.commits.first().map_or(0, |last| last.committed)
}

impl<'a> Event<'a> {
    pub fn first(&self) -> &'a Episode {
        self.shares[0].1
    }

    /// Each once, with its part. A squashed review is in both.
    pub fn commits(&self) -> Vec<(&'a Book, &'a Commit)> {
        let all = self.shares.iter().flat_map(|(book, episode)| episode.commits.iter().map(|commit| (*book, commit)));
        let mut seen = foldhash::HashSet::default();
        all.filter(|(_, commit)| seen.insert(commit.id)).collect()
    }
}

/// The commits of a review, a session or a commit that `log` names, oldest first.
pub fn commits_named<'a>(books: &'a [Book], what: &str) -> Result<Vec<(&'a Book, Commit)>> {
    for book in books {
        let Some(named) = book.log.named(what)? else { continue };
        let event = events(books).into_iter().find(|event| event.first().id == named.id);
        let mut commits = event.map(|event| event.commits()).unwrap_or_default();
        commits.reverse();
        commits.sort_by_key(|(book, _)| !book.store.place.policy.has_own_folder);
        return Ok(commits.into_iter().map(|(book, commit)| (book, commit.clone())).collect());
    }
    for book in books {
        if let Ok((_, commits)) = choose::choose(&book.store, &book.log, Some(what)) {
            return Ok(commits.into_iter().take(1).map(|commit| (book, commit)).collect());
        }
    }
    let next = format!(
        "`{}` numbers the decisions, and `{}` names the rest",
        advice::command("status"),
        advice::command("log")
    );
    Err(Error::new(format!("{what} is no open decision, landed review, agent session or commit to the memory"), next))
}
