mod audit;
mod claims;
mod clock;
mod decision;
mod error;
mod evidence;
mod folders;
mod git;
mod locate;
mod review;
mod rules;
mod settings;
mod shell;
mod store;
mod sync;
mod terminal;
mod text;
pub fn run(_: std::env::ArgsOs) -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
