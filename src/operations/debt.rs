//! Lists and writes the memory updates that were proposed and never made.

use std::path::Path;

use super::Context;
use crate::advice;
use crate::debt::{self, Item, Status, target};
use crate::decision::Write;
use crate::disk::read_regular;
use crate::error::{Error, Result};
use crate::folders;
use crate::review::Review;
use crate::store::Store;
use crate::text::{paths, safe, shorten};

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Applied,
    /// Applied, in place of a statement that had another value.
    Replaced,
    Skipped,
    Obsolete,
    /// Its text was there already.
    Ticked,
}

pub struct Request<'a> {
    /// Without any, each item is offered.
    pub ids: &'a [String],
    pub marks_obsolete: bool,
    pub replaces: bool,
    /// To write instead of the diary's.
    pub text: Option<&'a str>,
    /// Asks about an item and settles it; `None` where the user quits.
    pub offer: fn(&mut Review, &Store, &Item) -> Option<Outcome>,
}

pub fn list(context: &Context) -> Result<Vec<Item>> {
    let tell = |file: &Path, cause| context.ui.notice(&format!("{} {cause}", file.display()));
    let read = |file: &Path| read_regular(file).map_err(|cause| tell(file, cause)).ok();
    let items = debt::items(&context.load(&context.files())?, &context.files(), &context.clock, read)?;
    warn_of_other_store(context, &items);
    Ok(items)
}

/// A diary's `memory/x.md` may mean the folder beside the diary, and not the store that was found.
fn warn_of_other_store(context: &Context, items: &[Item]) {
    let (store, workspace) = (&context.place.root, context.place.workspace());
    let folder_of = |item: &Item| {
        let target = item.target.split('#').next().filter(|target| paths::stays_inside(target))?;
        let folder = folders::real(&workspace.join(target.split_once('/')?.0));
        (workspace.join(target).is_file() && folder != *store).then_some(folder)
    };
    if let Some(folder) = items.iter().find_map(folder_of).map(|folder| folders::abbreviate(&folder)) {
        let store = folders::abbreviate(store);
        context.ui.notice(&format!(
            "the diary's targets lie in {folder}, but the store is {store}; to use that folder: --store {folder}"
        ));
    }
}

pub fn apply(context: &Context, review: &mut Review, request: &Request) -> Result<Vec<Outcome>> {
    let (store, ids) = (context.load(review.files())?, request.ids);
    let read = |file: &Path| review.read_outside(file).map_err(|cause| context.ui.notice(&cause.to_string())).ok()?;
    let items = debt::items(&store, review.files(), &context.clock, read)?;
    warn_of_other_store(context, &items);
    if let Some(id) = ids.iter().find(|id| items.iter().all(|item| item.id != **id)) {
        let next = format!(
            "`{debt}` lists the ids; `{status}` shows what is decided",
            debt = advice::command("debt"),
            status = advice::command("status")
        );
        return Err(Error::new(format!("no open item has the id {id}"), next));
    }
    let mut outcomes = Vec::new();
    for mut item in items.into_iter().filter(|item| ids.is_empty() || ids.contains(&item.id)) {
        // An earlier item may just have written the same thing.
        target::judge(&mut item, &store, review.files());
        outcomes.push(match item.status {
            _ if request.marks_obsolete => settle(review, &store, &item, None, Outcome::Obsolete)?,
            Status::Applied => settle(review, &store, &item, None, Outcome::Ticked)?,
            Status::Obsolete if ids.is_empty() => continue,
            Status::Obsolete if item.path.is_some() => {
                let cause = format!("item {} is obsolete: {}", item.id, item.reason.unwrap_or_default());
                return Err(Error::new(cause, advice::command(format!("debt apply {} --obsolete", item.id))));
            }
            _ if ids.is_empty() => match (request.offer)(review, &store, &item) {
                Some(outcome) => outcome,
                None => break,
            },
            _ => {
                let how = if request.replaces { Outcome::Replaced } else { Outcome::Applied };
                settle(review, &store, &item, request.text.or(Some(&item.proposal.text)), how)?
            }
        });
    }
    Ok(outcomes)
}

/// Marks the item in its diary, and writes `text` to its target.
pub fn settle(review: &mut Review, store: &Store, item: &Item, text: Option<&str>, how: Outcome) -> Result<Outcome> {
    let drafter = review.drafter(store);
    let plan = |text: &str| match drafter.plan_write(item, text)? {
        write if how == Outcome::Replaced => drafter.plan_replacement(write, text),
        write => Ok(write),
    };
    let write = text.map(plan).transpose()?;
    if let Some(Write { path, rival: Some(rival), .. }) = write.as_ref().filter(|_| how == Outcome::Applied) {
        let edit = advice::command(format!("edit {} --replace {} ''", safe::argument(path), shell_words::quote(rival)));
        review.store.ui.notice(&format!(
            "{path} also says \"{}\", with another value; to take that out: {edit}",
            shorten(rival, 120)
        ));
    }
    let status = if how == Outcome::Obsolete { Status::Obsolete } else { Status::Applied };
    review.commit(drafter.pay(item, write, status, review.read_outside(&item.diary)?))?;
    Ok(how)
}
