//! All the repairs of one page, as one decision.

use foldhash::HashSet;

use super::repair::{Repaired, Step, repaired};
use super::{Decision, Drafter};
use crate::audit::Audit;
use crate::claims::marks::MayCite;
use crate::claims::{Checked, Evidence};
use crate::clock::Clock;
use crate::error::{Error, OrLog, Result};
use crate::git::Id;
use crate::project::Trunk;
use crate::rules::{Finding, Fix};
use crate::store::frontmatter::{self, Level};
use crate::store::{Page, Verb};
use crate::text::{Document, Edit, count, splice};

/// A correction may bring a further false claim to light, such as the line number after a path.
const MOST_ROUNDS: usize = 4;

pub struct Mending<'a> {
    pub audited: &'a Page,
    pub findings: Vec<&'a Finding>,
    pub page: Page,
    pub steps: Vec<Step>,
}

/// Repairs what the findings are about, page by page. Without `may_mark` it only corrects.
pub fn plan<'a>(
    audit: &'a Audit,
    findings: Vec<(&'a Page, Vec<&'a Finding>)>,
    may_mark: bool,
    clock: &Clock,
) -> Vec<Mending<'a>> {
    let unmerged = std::cell::LazyCell::new(|| commits_off_trunk(audit).or_log());
    let may_cite = |commit: Id| unmerged.as_ref().is_some_and(|unmerged| !unmerged.contains(&commit));
    let stopgaps: Option<MayCite> = if may_mark { Some(&may_cite) } else { None };
    let first = |(audited, mut findings): (&'a Page, Vec<&'a Finding>)| {
        findings.retain(|finding| {
            matches!(finding.fix, Some(Fix::Correct(_))) || (may_mark && matches!(finding.fix, Some(Fix::Mark)))
        });
        let subjects: HashSet<&str> = findings.iter().map(|finding| finding.subject.as_str()).collect();
        let claims = audit.evidence.records.of(audited).claims.iter();
        let wanted =
            Vec::from_iter(claims.filter(|checked| checked.needs_repair() && subjects.contains(&*checked.text)));
        let Repaired { page, steps } = (!wanted.is_empty()).then(|| repaired(audited, &wanted, stopgaps))?;
        findings.retain(|finding| steps.iter().any(|step| step.old == finding.subject));
        (!steps.is_empty()).then_some(Mending { audited, findings, page, steps })
    };
    let mut mendings: Vec<Mending> = findings.into_iter().filter_map(first).collect();
    let mut open: Vec<&mut Mending> =
        mendings.iter_mut().filter(|mending| mending.steps.iter().any(|step| step.new.is_some())).collect();
    for _ in 1..MOST_ROUNDS {
        if open.is_empty() {
            break;
        }
        let pages = Vec::from_iter(open.iter().map(|mending| &mending.page));
        let evidence = Evidence::gather(&audit.store, &pages, audit.project.as_deref(), clock);
        open.retain_mut(|mending| mending.go_on(audit, &evidence, stopgaps));
    }
    mendings
}

/// The commits of the checkout that the project's trunk does not have.
fn commits_off_trunk(audit: &Audit) -> Result<HashSet<Id>> {
    let Some((repo, head)) = audit.project.as_ref().and_then(|project| project.repo().zip(project.head)) else {
        return Ok(HashSet::default());
    };
    let Some(trunk) = Trunk::in_project(&audit.store.place, repo.reopen()?)? else { return Ok(HashSet::default()) };
    Ok(repo.commits_beyond(&[head], &trunk.tips)?.into_iter().map(|commit| commit.id).collect())
}

impl Mending<'_> {
    /// Repairs what the last round brought to light, or left for an overlap. Returns whether there was any.
    fn go_on(&mut self, audit: &Audit, evidence: &Evidence, stopgaps: Option<MayCite>) -> bool {
        let known = audit.evidence.records.of(self.audited).claims.iter().filter(|checked| checked.needs_repair());
        let is_asked = |text: &str| self.findings.iter().any(|finding| finding.subject == text);
        let spared: HashSet<&str> = known.map(|checked| checked.text.as_str()).filter(|text| !is_asked(text)).collect();
        let claims = evidence.records.of(&self.page).claims.iter();
        let is_on_trunk = |checked: &&Checked| {
            let Some(trunk) = &audit.trunk else { return true };
            checked.fact.commit.is_some_and(|proof| matches!(trunk.has(proof), Ok(true)))
        };
        let wanted = claims.filter(|checked| checked.needs_repair() && !spared.contains(&*checked.text));
        let wanted = Vec::from_iter(wanted.filter(is_on_trunk));
        let Repaired { page, steps } = repaired(&self.page, &wanted, stopgaps);
        let has_more = !steps.is_empty();
        self.page = page;
        self.steps.extend(steps);
        has_more
    }

    pub fn subject(&self) -> String {
        let (path, olds) = (&self.audited.path, HashSet::from_iter(self.steps.iter().map(|step| &step.old)));
        let marked = self.steps.iter().filter(|step| step.new.is_none()).count();
        let verb = if marked == 0 {
            "Correct"
        } else if marked == self.steps.len() {
            "Mark"
        } else {
            "Repair"
        };
        match Vec::from_iter(olds)[..] {
            [only] => format!("{verb} {only} in {path}"),
            ref many => format!("{verb} {} in {path}", count(many.len(), "claim")),
        }
    }

    /// The decision without its edit.
    pub fn decision(&self) -> Decision {
        let mut decision = Decision { subject: self.subject(), ..Decision::on(Verb::Fix, &self.audited.path, "") };
        let further = self.steps.iter().filter(|step| self.findings.iter().all(|finding| finding.subject != step.old));
        let further = further.map(|step| format!("{} {}", step.old, step.why));
        decision.reasons = self.findings.iter().map(|finding| finding.reason()).chain(further).collect();
        self.findings.iter().rev().fold(decision, |decision, finding| decision.answering(finding))
    }

    /// The repairs, made to the file as earlier decisions have left it since the audit.
    pub fn applied_to(&self, now: &[u8]) -> Result<Vec<u8>> {
        if now == self.audited.bytes {
            return Ok(self.page.bytes.clone());
        }
        let cause = format!("the words to repair in {} have changed since it was checked", self.audited.path);
        let edits: Vec<Edit> = splice::between(&self.audited.bytes, &self.page.bytes);
        splice::apply(&self.audited.bytes, now, &edits).ok_or_else(|| Error::new(cause, "run the command again"))
    }
}

impl Drafter<'_> {
    pub fn mend(&self, mending: &Mending) -> Result<Decision> {
        let path = &mending.audited.path;
        self.require_changeable(path)?;
        let mut note = Document::open(&mending.applied_to(&self.read(path)?)?);
        // A repaired note is no longer known to be false, and nobody has read its new words.
        for field in mending.audited.front.all("confidence").filter(|field| field.level == Level::Metadata) {
            if field.value == "low" || field.value == "high" {
                frontmatter::set(&mut note, Level::Metadata, "confidence", "medium");
            }
        }
        Ok(mending.decision().writing(path, note.bytes()))
    }
}
