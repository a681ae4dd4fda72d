//! The `pocketbox` program.

fn main() -> std::process::ExitCode {
    frontend::main()
}
