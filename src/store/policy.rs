//! What differs between the two kinds of collection, as data.

pub struct Policy {
    /// What stands above its findings.
    pub heading: &'static str,
    /// What one of its pages is called.
    pub unit: &'static str,
    /// Its root holds nothing but memory. Otherwise its pages lie among the code, in the project's own repository.
    pub has_own_folder: bool,
    /// We may stamp, move, index and snapshot its pages. Otherwise they are people's, and get only corrections and marks.
    pub is_ours_to_keep: bool,
    /// The rules that do not apply to it.
    pub rules_off: &'static [&'static str],
    /// What narrows a command to it.
    pub flag: &'static str,
    /// What a message calls all of it.
    pub name: &'static str,
}

pub static NOTES: Policy = Policy {
    heading: "Store",
    unit: "note",
    has_own_folder: true,
    is_ours_to_keep: true,
    rules_off: &[],
    flag: "--notes",
    name: "the notes",
};

pub static INSTRUCTIONS: Policy = Policy {
    heading: "Instruction files",
    unit: "file",
    has_own_folder: false,
    is_ours_to_keep: false,
    // An instruction file is meant to give orders, and is never stamped.
    rules_off: &["injection", "stale", "redundant", "past-dated"],
    flag: "--instructions",
    name: "the instruction files",
};
