fn main() -> std::process::ExitCode {
    git_memtriage::run(std::env::args_os())
}
