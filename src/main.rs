#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Checking each object's hash again on every read doubles the cost of a search through history.
    git2::opts::strict_hash_verification(false);
    git_memtriage::run(std::env::args_os())
}
