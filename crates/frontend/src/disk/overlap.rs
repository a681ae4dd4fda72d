//! Refusing to write over a file that the same command reads or writes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::paths::{follow_links, in_real_folder};
use super::write::is_stream;

/// Fails if an output is one of the inputs, or another output, under any name or link.
pub fn refuse_overlap(inputs: &[PathBuf], outputs: &[&Path]) -> Result<()> {
    for (index, &output) in outputs.iter().enumerate() {
        let name = output.display();
        let mut inputs = inputs.iter().filter(|input| input.is_file());
        if let Some(input) = inputs.find(|input| is_same_file(input, output)) {
            bail!(
                "cannot write {name}: it is also an input, {}",
                input.display()
            );
        }
        let mut others = outputs[..index].iter().filter(|other| !is_stream(other));
        if let Some(other) = others.find(|other| is_same_file(other, output)) {
            bail!(
                "cannot write {name}: it is also another output, {}",
                other.display()
            );
        }
    }
    Ok(())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or(false),
        (false, false) => in_real_folder(&follow_links(a)) == in_real_folder(&follow_links(b)),
        _ => false,
    }
}
