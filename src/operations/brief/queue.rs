//! Which pages a judge reads, and in which order.

use foldhash::HashSet;

use super::question::Question;
use super::sources::Sources;
use crate::audit::Audit;
use crate::decision::verdict::Extent;
use crate::error::{Error, Result};
use crate::operations::due::{self, Doubt, State};
use crate::operations::impact;
use crate::operations::range::Range;
use crate::project::Trunk;
use crate::review::Log;
use crate::rules::Severity;
use crate::store::Page;
use crate::text::count;

const USUAL_LIMIT: usize = 25;

/// Without names, a range or `all`, it is what is due.
#[derive(Default)]
pub struct Wanted {
    pub names: Vec<String>,
    pub all: bool,
    pub range: Option<String>,
    pub limit: Option<usize>,
}

/// A question, and which of the parts has its page.
pub struct Asked<'a> {
    pub part: usize,
    pub question: Question<'a>,
}

pub struct Queue<'a> {
    /// What each brief asks.
    pub briefs: Vec<Vec<Asked<'a>>>,
    /// How many more are due.
    pub left: usize,
}

impl<'a> Queue<'a> {
    pub fn of(parts: &'a [Sources], wanted: &Wanted) -> Result<Self> {
        if let Some(range) = &wanted.range {
            return Ok(Self { briefs: of_range(parts, range)?, left: 0 });
        }
        let is_chosen = wanted.all || !wanted.names.is_empty();
        let mut asked =
            if wanted.names.is_empty() { by_urgency(parts, wanted.all)? } else { named(parts, &wanted.names)? };
        let limit = wanted.limit.unwrap_or(if is_chosen { usize::MAX } else { USUAL_LIMIT });
        let left = asked.split_off(limit.min(asked.len())).len();
        Ok(Self { briefs: asked.into_iter().map(|one| vec![one]).collect(), left })
    }
}

/// The first part that has a page of this name. Where a name fits both, that is the store.
pub fn page_named<'a>(parts: &'a [Sources], name: &str) -> Result<(usize, &'a Page)> {
    let mut first_failure = None;
    for (part, sources) in parts.iter().enumerate() {
        match sources.audit.store.note_named(name) {
            Ok(page) => return Ok((part, page)),
            Err(cause) => _ = first_failure.get_or_insert(cause),
        }
    }
    Err(first_failure.unwrap_or_else(|| Error::new(format!("{name} is no note"), "name another note")))
}

fn named<'a>(parts: &'a [Sources], names: &[String]) -> Result<Vec<Asked<'a>>> {
    let (mut asked, mut seen) = (Vec::new(), HashSet::default());
    for name in names {
        let (part, page) = page_named(parts, name)?;
        if !parts[part].may_send(page) {
            let why = "is immutable, unreadable, ignored by git or a new instruction file, so it gets no brief";
            return Err(Error::new(format!("{} {why}", page.path), "name another note"));
        }
        if seen.insert((part, &page.path)) {
            asked.push(Asked { part, question: parts[part].question_on(page, true) });
        }
    }
    Ok(asked)
}

/// First those with a warning or a stopgap, then the lapsed, then the never read, the likeliest to be false first.
fn by_urgency<'a>(parts: &'a [Sources], all: bool) -> Result<Vec<Asked<'a>>> {
    let mut queue = Vec::new();
    for (part, sources) in parts.iter().enumerate() {
        let (audit, by_note) = (&sources.audit, sources.audit.by_note());
        let refused = sources.context.find_repo()?.as_ref().map(Log::read).transpose()?.map(|log| log.refused());
        let is_turned_down = |page: &Page| {
            let fingerprint = Audit::fingerprint_of_note(page);
            refused.as_ref().is_some_and(|refused| refused.contains(&fingerprint)) || audit.store.keeps(&fingerprint)
        };
        for page in audit.store.pages().filter(|page| sources.may_send(page) && !is_turned_down(page)) {
            let state = sources.standing_of(page).map_or(State::Current, |standing| standing.state);
            if state == State::Current && !all {
                continue;
            }
            let (record, findings) = (audit.evidence.records.of(page), by_note.get(&*page.path).into_iter().flatten());
            let warnings = findings.filter(|finding| {
                finding.severity == Severity::Warning && (finding.proves_false() || finding.other.is_some())
            });
            let is_faulted = warnings.count() + record.stopgaps() > 0;
            queue.push(((!is_faulted, state), due::risk_of(page, record), part, page));
        }
    }
    queue.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
    Ok(queue.into_iter().map(|(.., part, page)| Asked { part, question: parts[part].question_on(page, all) }).collect())
}

/// One brief for all that a range bears on. What is private gets one of its own, or a judge could carry its words across.
fn of_range<'a>(parts: &'a [Sources], name: &str) -> Result<Vec<Vec<Asked<'a>>>> {
    let contexts = Vec::from_iter(parts.iter().map(|sources| sources.context.clone()));
    let (mut shared, mut briefs) = (Vec::new(), Vec::new());
    for (part, impact) in impact::of(&contexts, Some(name))?.into_iter().enumerate() {
        let (sources, place) = (&parts[part], &parts[part].context.place);
        let pages = sources.audit.store.pages().filter(|page| sources.may_send(page));
        let in_doubt = Vec::from_iter(
            pages.map(|page| (page, doubts_in(sources, page, &impact))).filter(|(_, doubts)| !doubts.is_empty()),
        );
        let Some(range) = in_doubt.first().map(|_| Range::of(place, Some(name))).transpose()?.flatten() else {
            continue;
        };
        let trunk = Trunk::of(place)?;
        if let Some(trunk) = &trunk
            && !trunk.has(range.after)?
        {
            let notes = count(in_doubt.len(), "note");
            sources.context.ui.notice(&format!(
                "{notes} must wait until {} has the change, since all branches share this store",
                trunk.name
            ));
            continue;
        }
        let mut own = Vec::new();
        for (page, doubts) in in_doubt {
            let between = range.before.map(|before| (before, range.after));
            let asked = Asked {
                part,
                question: Question { page, extent: Extent::Range, doubts, left_over: Vec::new(), between },
            };
            match (sources.may_quote(&page.path), &trunk) {
                (false, _) => briefs.push(vec![asked]),
                (true, Some(_)) => own.push(asked),
                (true, None) => shared.push(asked),
            }
        }
        briefs.push(own);
    }
    briefs.push(shared);
    briefs.retain(|brief| !brief.is_empty());
    Ok(briefs)
}

/// The statements of a page, as the open review has it, that a change made false or bears on.
fn doubts_in(sources: &Sources, page: &Page, impact: &impact::Impact) -> Vec<Doubt> {
    let is_made = |id: &String| impact.findings.iter().any(|made| made.id == *id);
    let faulted = Vec::from_iter(
        sources
            .audit
            .findings_of(&page.path)
            .filter(|finding| is_made(&finding.id))
            .filter_map(|finding| finding.span.clone()),
    );
    let listed = Vec::from_iter(impact.to_read.iter().filter(|entry| entry.note == page.path));
    if faulted.is_empty() && listed.is_empty() {
        return Vec::new();
    }
    let doubt = |statement: crate::store::Statement| {
        let entry = listed.iter().find(|entry| entry.digest == statement.digest());
        let is_faulted = faulted.iter().any(|span| statement.span.contains(&span.start));
        let because = entry.map(|entry| entry.because.clone()).or(is_faulted.then(Vec::new))?;
        Some(Doubt { span: statement.span, because })
    };
    page.statements().filter_map(doubt).collect()
}
