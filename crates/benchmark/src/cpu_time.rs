//! The processor time that a command takes.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// Runs `command`, and returns its user and system time together.
pub fn of(command: &mut Command) -> Result<Duration> {
    let program = command.get_program().display().to_string();
    let before = used_by_children()?;
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed ({}): {}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(used_by_children()? - before)
}

#[cfg(unix)]
fn used_by_children() -> Result<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let micros = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Duration::from_micros(micros.try_into()?))
}

#[cfg(not(unix))]
fn used_by_children() -> Result<Duration> {
    anyhow::bail!("the benchmark can measure processor time only on Unix")
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_failed_run_is_an_error_with_its_message_and_not_a_time() {
        let mut command = Command::new("sh");
        command.args(["-c", "echo no such ROM >&2; exit 1"]);
        let error = of(&mut command).unwrap_err().to_string();
        assert_eq!(error, "sh failed (exit status: 1): no such ROM");
    }
}
