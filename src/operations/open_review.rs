//! The open review as one numbered list, on however many branches it is; and `drop`.

use foldhash::HashSet;

use super::Context;
use crate::advice;
use crate::decision::{self, Decision};
use crate::error::{Error, Result};
use crate::git::Commit;
use crate::review::{Branch, Review, StoreRepo, numbers, split};
use crate::store::{Trailers, Verb, trailers};
use crate::text::count;

#[derive(Default)]
pub struct OpenReview {
    /// Those that have a decision, the store first.
    pub parts: Vec<Part>,
    /// In the order of their numbers.
    pub decisions: Vec<Numbered>,
}

pub struct Part {
    pub store: StoreRepo,
    pub branch: Branch,
}

pub struct Numbered {
    pub number: usize,
    /// What its own branch calls it. That differs only where two reviews were opened apart.
    own_number: usize,
    pub commit: Commit,
    /// Its place in `parts`.
    pub part: usize,
}

impl OpenReview {
    /// Of all that the command covers.
    pub fn of(context: &Context) -> Result<Self> {
        let mut open = Self::default();
        for place in context.covered() {
            let Some(store) = StoreRepo::find(place, context.ui)? else { continue };
            if let Some(branch) = Branch::find(&store)? {
                open.add(Part { store, branch });
            }
        }
        open.decisions.sort_by_key(|decision| decision.number);
        Ok(open)
    }

    fn add(&mut self, part: Part) {
        let is_lead = part.branch.notes_owner().is_none_or(|owner| owner == part.store.name());
        let is_own = |commit: &Commit| match Trailers::of(&commit.message) {
            by_hand if by_hand.get(trailers::ACTION).is_none() => is_lead,
            ours => part.store.owns(&ours),
        };
        let mut own = numbers::listed(&part.branch.decisions);
        own.retain(|(_, commit)| is_own(commit));
        let earlier = HashSet::from_iter(self.decisions.iter().map(|decision| decision.number));
        let mut free = (1..).filter(|free| !earlier.contains(free) && own.iter().all(|(number, _)| number != free));
        for &(own_number, commit) in &own {
            let number = if earlier.contains(&own_number) { free.next().unwrap_or(own_number) } else { own_number };
            self.decisions.push(Numbered { number, own_number, commit: commit.clone(), part: self.parts.len() });
        }
        if !own.is_empty() {
            self.parts.push(part);
        }
    }

    /// The decisions with these numbers; without any, all.
    pub fn numbered(&self, wanted: &[usize]) -> Result<Vec<&Numbered>> {
        if let Some(number) = wanted.iter().find(|wanted| self.decisions.iter().all(|open| open.number != **wanted)) {
            let all = count(self.decisions.len(), "decision");
            let next = format!("`{}` numbers them", advice::command("status"));
            return Err(Error::new(format!("there is no decision {number}: the open review has {all}"), next));
        }
        Ok(self.decisions.iter().filter(|open| wanted.is_empty() || wanted.contains(&open.number)).collect())
    }

    /// How many commits a landing puts on a branch of the code.
    pub fn commits_for_code(&self) -> usize {
        self.decisions.iter().filter(|decision| self.parts[decision.part].store.is_hosted()).count()
    }
}

#[derive(Default, serde::Serialize)]
pub struct Dropped {
    #[serde(rename = "dropped")]
    pub subjects: Vec<String>,
    /// The subjects of decisions that depended on those.
    #[serde(rename = "dependent")]
    pub dependents: Vec<String>,
}

/// Without numbers, it abandons the whole review and records nothing.
pub fn drop(parts: &[Context], numbers: &[usize], dropped: &mut Dropped) -> Result<()> {
    let Some(first) = parts.first() else { return Ok(()) };
    let open = OpenReview::of(first)?;
    if open.decisions.is_empty() {
        first.open_repo()?.current_branch()?;
        return Err(Error::new(
            "no review is open",
            format!("`{}` takes back one that has landed", advice::command("undo")),
        ));
    }
    let leaving = open.numbered(numbers)?;
    for context in parts {
        let is_own = |decision: &&Numbered| open.parts[decision.part].store.place.root == context.place.root;
        let own = Vec::from_iter(leaving.iter().copied().filter(is_own));
        if own.is_empty() {
            continue;
        }
        match numbers {
            [] => abandon(context)?,
            _ => dropped.dependents.extend(replace_by_keeps(context, &own)?),
        }
        dropped.subjects.extend(own.iter().map(|gone| gone.commit.subject().to_string()));
    }
    Ok(())
}

fn abandon(context: &Context) -> Result<()> {
    let store = context.writable()?;
    store.current_branch()?;
    if context.beside.is_none() {
        split::if_shared(&store, &context.clock)?;
    }
    let Some(branch) = Branch::find(&store)? else { return Ok(()) };
    branch.require_not_checked_out(&store)?;
    store.save_commit(branch.tip, "Keep an abandoned review")?;
    store.repo.delete_ref(&branch.name)
}

/// Returns the subjects of the decisions that depended on them.
fn replace_by_keeps(context: &Context, leaving: &[&Numbered]) -> Result<Vec<String>> {
    let store = context.writable()?;
    // A shared branch is rebuilt by the store whose snapshot it stands on.
    let owner = Branch::find(&store)?.and_then(|branch| branch.notes_owner().map(String::from));
    let lead = owner.filter(|owner| owner != store.name()).map(|owner| store.housemate(&owner)).transpose()?;
    let mut review = Review::begin(lead.as_ref().unwrap_or(&store), &context.clock)?;
    let is_leaving = |open: &Commit| {
        leaving.iter().any(|gone| match numbers::stated_by(open) {
            Some(stated) => stated == gone.own_number,
            None => (&gone.commit.message, gone.commit.time) == (&open.message, open.time),
        })
    };
    let staying = Vec::from_iter(review.decisions.iter().filter(|open| !is_leaving(open)).cloned());
    let lapsed = review.rebuild(&staying, true)?;
    if lead.is_some() {
        review = context.begin(&store)?;
    }
    for gone in leaving {
        review.commit_in_place_of(gone.own_number, keep_instead(&gone.commit))?;
    }
    Ok(lapsed.iter().map(|lapsed| lapsed.decision.subject().to_string()).collect())
}

fn keep_instead(dropped: &Commit) -> Decision {
    let ours = Trailers::of(&dropped.message);
    let proposals = if ours.is(Verb::Keep) { vec![] } else { ours.all(trailers::PROPOSAL).map(String::from).collect() };
    let reason = format!("Instead of \"{}\".", dropped.subject());
    let keep = decision::keep(ours.get(trailers::NOTE).unwrap_or_default(), &proposals, &reason);
    // With them it stays turned down even if the whole review is undone.
    Decision { proposals, ..keep }
}
