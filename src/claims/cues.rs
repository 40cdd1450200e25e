//! The words around a claim that put it in the past, forbid it, or make it an example. All take [`plain`] text.

use crate::text::pattern;

/// Verbs that say a thing was taken away.
macro_rules! taken_away {
    () => {
        "removed|deleted|dropped|replaced|renamed|moved|retired|deprecated|superseded|eliminated|merged|folded|\
            inlined|split|extracted|migrated|ported|consolidated|relocated|abandoned|reverted|purged|killed|\
            archived|absorbed|collapsed|scrapped|ripped out|decommissioned|converted"
    };
}

/// In lower case, with each code span or path as `§`, so that no word inside one is a cue.
pub fn plain(text: &str) -> String {
    let coded = pattern!(r"`[^`\n]*`|[A-Za-z0-9_.-]*[a-z0-9][_/.][A-Za-z_][A-Za-z0-9_./-]*[A-Za-z0-9/]").replace_all(
        text,
        |groups: &regex::Captures| {
            if ["e.g", "i.e"].contains(&&groups[0]) { groups[0].to_string() } else { "§".to_string() }
        },
    );
    coded.to_lowercase().replace(['*', '`', '"'], "").replace('\n', " ").replace('’', "'")
}

/// "Replaced by X" and the steps of "A → B → C" speak of what is there now.
pub fn is_successor(before: &str, after: &str) -> bool {
    let names_new =
        pattern!(r"\b(?:(?:replaced|superseded) (?:by|with)|(?:renamed|moved) to|(?:is|are) now)(?: the)?[ :(§+/]*$")
            .is_match(before);
    let is_step = pattern!(r"^ *(?:→|->) *§ *(?:→|->)").is_match(after)
        || (pattern!(r"(?:→|->) *$").is_match(before) && pattern!(r"^ *(?:→|->)").is_match(after));
    (names_new && !pattern!(concat!(r"\b(?:", taken_away!(), r"|gone|no longer)\b")).is_match(after)) || is_step
}

pub fn is_called_past(before: &str, after: &str) -> bool {
    is_led_by_past(before) || is_followed_by_past(after)
}

fn is_led_by_past(before: &str) -> bool {
    let leads = pattern!(concat!(
        // "deleted the unused X", "instead of X", "the old X"
        r"(?:\b(?:removed|deleted|dropped|replaced|renamed|moved|retired|deprecated|superseded|eliminated|killed",
        r"|scrapped|purged|ripped out|got rid of|removing|deleting|dropping|replacing|renaming|retiring|replaces",
        r"|supersedes|(?:removal|deletion|rename) of|rename|instead of|rather than|no more|there is no|there's no",
        r"|old|older|legacy|former|previous|prior|original|obsolete|stale|dead|defunct|late|non-?existent)\b",
        r"(?: +(?:the|a|an|all|both|old|its|our|unused|orphaned|dead|duplicate|redundant",
        r"|(?:[a-z-]+ )?(?:file|script|module|function|folder|class)s?",
        r"|director(?:y|ies)|flag|name|path|helper|components?|types?|systems?))*",
        // "moved here from X"
        r"|\b(?:",
        taken_away!(),
        r"|switched|changed|came|inherited)\b[^.;]{0,80}\b(?:from|out of|off)(?: the)?(?: old)?",
        // "it used to read its rows from X"
        r"|\b(?:formerly|previously|originally|used to|no longer|once lived|legacy|(?:we|i) (?:deleted|removed|dropped))\b[^.;]{0,90}|删",
        // "(was X)", ", not X"
        r"|(?:^|[(,;—] *)(?:was|were|ex|not|no)(?: (?:in|at|called|named|under))?|\b(?:was|were) (?:called|named))",
        // Each of these may lead into a list of several.
        r"(?:[ :(\[,/+&§-]|\b(?:and|or)\b)*$",
    ));
    leads.is_match(before)
}

fn is_followed_by_past(after: &str) -> bool {
    let at_once = pattern!(concat!(
        // The rest of a list, and small words.
        r"^(?:[ :(\[,/+&§|—–)-]|\b(?:and|or|is|are|was|were|has|have|been|got|all|both|now|since|later|also|then",
        r"|itself|already|being|be|will|file|folder|script|function|module|set|type|system|component|helper|class",
        r"|flag|directory|test)s?\b)*",
        // "X removed in May". In "removed items are purged here" the word describes something else.
        r"(?:(?:",
        taken_away!(),
        r"|gone|obsolete|legacy|dead|stale)\b(?: *$| *[^a-z ]| +(?:in|on|by|from|to|into|with|as|because|since|after",
        r"|during|and|but|so|when|for|at|out|up|off|last|this|long|now|too|already|yesterday|today|code|a|the",
        r"|[a-z]+ly)\b)",
        // "X is now Y"
        r"|(?:became|now (?:in|at|part|lives?|called|under)|is now|are now|used to)\b|now §",
        // "X → Y", but not "X → the loader"
        r"|(?:→|->|=>) *(?:§|(?:now|split|[a-z]+ed)\b|[a-z0-9]+ *(?:$|[,.;)、])))",
        // "X removal"
        r"|^[ )]*(?:[a-z]+ )?(?:removal|deletion|rename|elimination|retirement)\b",
    ));
    let further_on = pattern!(concat!(
        // "X is no longer used", but not "X no longer reads the header"
        r"^[^.;]{0,120}\b(?:no longer\b(?: *$|[^ ]| +(?:[a-z]+(?:ed|nt|ble|ary)|exists?|there|here|in|an?|the|part",
        r"|lives?|works?|valid|runs?|applies|matters|with|ships?|built|run|read|set|be)\b)",
        r"|(?:do|does|did)(?: not|n't) exist|never existed|not exist|any ?more|still missing|going away)",
        // "X, our importer, was deleted". After a dash, "are" has a subject of its own.
        r"|^(?:.{0,160}\b(?:was|were|been|got|now|since|later)",
        r"|(?:[^—–-]{0,160}|.{0,160}\b(?:it|this|they|both|file) )\b(?:is|are|being))",
        r"(?: [a-z]+ly| all| both| now| since| later)? (?:",
        taken_away!(),
        r"|gone|obsolete)\b",
    ));
    at_once.is_match(after) || further_on.is_match(after)
}

/// Without the grammar of each language, a cue anywhere in the sentence counts.
pub fn is_past_in_other_words(text: &str) -> bool {
    const CUES: &str = "gelöscht|entfernt|umbenannt|ersetzt|verschoben|veraltet|früher|ehemal|nicht mehr|supprim|\
        renomm|remplac|déplac|obsolète|ancien |ancienne|n'existe plus|eliminad|eliminó|eliminamos|borrad|borró|\
        renombr|reemplaz|movid|obsolet|ya no|antigu|removid|removemos|excluíd|renomead|substituíd|não existe mais|\
        rimoss|eliminat|rinominat|sostituit|verwijderd|hernoemd|vervangen|usunię|silindi|kaldırıldı|đã xóa|\
        dihapus|удал|переимен|замен|перенес|устарел|больше не|видален|已删|删掉|删了|废弃|弃用|退役|改名|更名|\
        重命名|迁至|迁到|移至|移到|并入|不再|不存在|原来|原先|旧|曾经|廢棄|舊|廃止|置き換え|改名|以前|폐기|이전|\
        이름 변경|더 이상|옮겼";
    let english = ["obsolete", "eliminate", "eliminating", "elimination"];
    // These also say what code does ("deletes duplicate rows"), so they count only as something done.
    let is_done = || {
        pattern!(concat!(
            r"[已被][^,，。;；]{0,20}(?:删除|刪除|移除|取代|替代|替换|迁移|拆分)|(?:删除|刪除|移除|取代|替代",
            r"|替换|迁移|拆分|削除|移動|삭제|제거|대체|이동)(?:$|[ -@,，。;；)）、§了到至为成掉済さ됨되된했]",
            r"|しました|した)",
        ))
        .is_match(text)
    };
    (!text.is_ascii() && is_done())
        || CUES.split('|').any(|cue| {
            text.contains(cue)
                && !(cue.is_ascii() && english.iter().any(|word| word.starts_with(cue) && text.contains(word)))
        })
}

pub fn is_elsewhere(before: &str) -> bool {
    let named = pattern!(r"\b(?:the|in) ([a-z0-9§-]+) (?:repo|repository)\b").captures(before);
    let is_named = named
        .is_some_and(|name| !["this", "the", "our", "same", "main", "git", "whole", "current"].contains(&&name[1]));
    let is_called_so = pattern!(concat!(
        r"\b(?:upstream|other|another|separate|sibling|vendor'?s?|their|external|third-party)",
        r" (?:repo|repository|project|package|service|codebase|library)\b",
        r"|^[-+ ]*(?:on|in) (?:the )?(?:branch §|§ branch)",
    ));
    is_named || is_called_so.is_match(before)
}

pub fn is_forbidden(before: &str, after: &str) -> bool {
    let leads = pattern!(concat!(
        r"(?:\b(?:never|don't|do not|must not|should not|shouldn't|stop|avoid)(?: ever)?",
        r"(?: (?:us(?:e|ing)|call(?:ing)?|run(?:ning)?|import|add|re-?add|create|re-?create|re-?introduce",
        r"|restore|revive|bring back|look for|search for|reference|cite|suggest|flag|commit)\b[^.;,—]{0,30})?",
        r"|不要(?:再|使用|用)|禁止使用|别用|no (?:usar|uses)|ne pas utiliser|не использ[а-я]+)(?:[ :,/§]|\b(?:and|or|the)\b)*$",
    ));
    let follows = pattern!(
        r"^ *(?:(?:must|should) (?:not|never) be (?:used|run|called)|nicht (?:verwenden|benutzen)|[はを]使わな|[은는을를]? ?(?:사용|쓰)[하]?지)"
    );
    leads.is_match(before) || follows.is_match(after)
}

/// "That script has since been deleted."
pub fn is_sequel_of_loss(next: &str) -> bool {
    let subject = pattern!(r"^ *(?:it|they|both|(?:that|this|these|those)(?: [a-z]+)?) ").find(next);
    subject.is_some_and(|subject| is_followed_by_past(&next[subject.end() - 1..]))
}

pub fn is_not_yet(before: &str, after: &str) -> bool {
    let leads = pattern!(concat!(
        r"(?:\be\.g\.?|\bz\. ?b\.|\bp\. ?ej\.|\bpar ex(?:\.|emple)|zum beispiel|por e[jx]emplo|например|\b(?:for example|for instance|such as|examples?|something like|names? like",
        r"|hypothetical|imagine)\b|例如|比如|예를 들어)[^.;)]{0,40}$",
        r"|\b(?:will|would|plan to|plans to|planning to|going to|todo:?|propos(?:e|ed|al:?)",
        r"|planned:|^ *planned)(?: be)? ?(?:add|create|write|introduce|live in|go in|a new|new)?[a-z ]{0,12}$",
    ));
    let follows = pattern!(concat!(
        r"^[ (,:—-]*(?:(?:is|are) )?(?:planned|proposed|to be (?:created|added|written)|will be (?:created",
        r"|added|written)|not yet|for example|is an example)\b",
    ));
    leads.is_match(before) || follows.is_match(after)
}

pub fn tells_of_change(line: &str) -> bool {
    pattern!(concat!(r"\b(?:", taken_away!(), r"|was|were|had|did|old|gone|from|before|now|broke|lost)\b"))
        .is_match(line)
}
