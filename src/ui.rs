//! How work that prints nothing tells the user of itself.

pub trait Ui: Sync {
    /// Something to know that does not stop the work. The same words are shown once.
    fn notice(&self, text: &str);

    /// A line that belongs to the last notice.
    fn detail(&self, line: &str);

    /// What is going on, shown if it takes a while.
    fn step(&self, step: &'static str);

    /// How many of the parts of some long work are done.
    fn progress(&self, done: usize, total: usize);
}
