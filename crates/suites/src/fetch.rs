//! Fills the cache, from local git mirrors or from upstream.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::{Cache, File, Source};

/// How long upstream may take to answer at all. A network that drops packets would take minutes.
const ANSWER_TIME: Duration = Duration::from_secs(15);
const DOWNLOAD_TIME: Duration = Duration::from_secs(600);

/// Where to look for files.
#[derive(Clone, Debug)]
pub struct Fetcher {
    /// Git repositories, bare or not. Each is asked for every file, so their names do not matter.
    pub mirrors: Vec<PathBuf>,
    /// What precedes `/OWNER/NAME` in a repository's URL. `None` downloads nothing.
    pub upstream: Option<String>,
}

impl Fetcher {
    /// Stores those of `files` that `cache` lacks, and gives back the ones that are still missing.
    pub fn fill<'a>(
        &self,
        cache: &Cache,
        files: impl IntoIterator<Item = &'a File>,
    ) -> Result<Vec<&'a File>> {
        let mirrors = self.mirrors.iter().map(|mirror| git_folder(mirror));
        let mirrors = mirrors.collect::<Result<Vec<_>>>()?;
        let mut wanted = BTreeMap::<&Source, Vec<&File>>::new();
        for file in files.into_iter().filter(|file| cache.read(file).is_err()) {
            wanted.entry(&file.source).or_default().push(file);
        }
        let mut missing = Vec::new();
        for (source, mut files) in wanted {
            for mirror in mirrors.iter().filter(|mirror| has_commit(mirror, source)) {
                files = copy(mirror, files, cache)?;
            }
            if let Some(upstream) = self.upstream.as_ref().filter(|_| !files.is_empty()) {
                let url = format!("{upstream}/{}", source.repository);
                eprintln!("downloading {url}");
                match download(&url, &source.commit) {
                    Ok(repository) => files = copy(repository.path(), files, cache)?,
                    Err(error) => eprintln!("cannot download {url}: {error:#}"),
                }
            }
            missing.extend(files);
        }
        Ok(missing)
    }
}

fn git_folder(mirror: &Path) -> Result<PathBuf> {
    let candidates = [mirror.join(".git"), mirror.to_owned()];
    let found = candidates
        .into_iter()
        .find(|path| path.join("HEAD").exists());
    found.with_context(|| format!("{} is not a git repository", mirror.display()))
}

fn git(repository: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(repository);
    // A partial mirror must not go to the network for a blob, nor a download ask for a password.
    command.env("GIT_NO_LAZY_FETCH", "1");
    command.env("GIT_TERMINAL_PROMPT", "0");
    command.stdin(Stdio::null());
    command
}

fn has_commit(repository: &Path, source: &Source) -> bool {
    read_object(repository, "commit", &source.commit).is_some()
}

fn read_object(repository: &Path, kind: &str, name: &str) -> Option<Vec<u8>> {
    let output = git(repository).args(["cat-file", kind, name]).output();
    let output = output.ok().filter(|output| output.status.success())?;
    Some(output.stdout)
}

/// Copies blob by blob, which works where a mirror lacks some and so cannot be checked out.
/// Gives back the files that it lacks.
fn copy<'a>(repository: &Path, files: Vec<&'a File>, cache: &Cache) -> Result<Vec<&'a File>> {
    let mut lacking = Vec::new();
    for file in files {
        let name = format!("{}:{}", file.source.commit, file.path);
        let Some(bytes) = read_object(repository, "blob", &name) else {
            lacking.push(file);
            continue;
        };
        ensure!(
            file.digest.matches(&bytes),
            "{} of {} does not match its checksum in the manifest",
            file.path,
            file.source.repository
        );
        cache.write(file, &bytes)?;
    }
    Ok(lacking)
}

/// Fetches one commit into a repository that lasts as long as the result.
fn download(url: &str, commit: &str) -> Result<TempDir> {
    let repository = TempDir::new()?;
    for (arguments, limit) in [
        (&["init", "--quiet", "--bare"][..], ANSWER_TIME),
        (&["ls-remote", url, "HEAD"], ANSWER_TIME),
        (
            &["fetch", "--quiet", "--depth=1", url, commit],
            DOWNLOAD_TIME,
        ),
    ] {
        let mut command = git(repository.path());
        let command = command.args(arguments).stdout(Stdio::null());
        let mut child = command.spawn().context("cannot run git")?;
        let Some(status) = child.wait_timeout(limit)? else {
            child.kill()?;
            child.wait()?;
            bail!("git {} took over {} s", arguments[0], limit.as_secs());
        };
        ensure!(status.success(), "git {} failed", arguments[0]);
    }
    Ok(repository)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const CONTENTS: &[u8] = b"hello\n";
    const DIGEST: &str = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03";

    /// A folder with the repository `owner/name`, the one file in it, and an empty cache.
    fn upstream() -> (TempDir, File, Cache) {
        let root = TempDir::new().unwrap();
        let repository = root.path().join("owner/name");
        fs::create_dir_all(&repository).unwrap();
        fs::write(repository.join("a b.gb"), CONTENTS).unwrap();
        let run = |arguments: &str| {
            let output = Command::new("git")
                .env_clear()
                .env("PATH", std::env::var_os("PATH").unwrap())
                .current_dir(&repository)
                .args(arguments.split(' '))
                .output()
                .unwrap();
            assert!(output.status.success(), "git {arguments}: {output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        run("init");
        run("add .");
        run("-c user.name=test -c user.email=test@example.invalid commit -m first");
        let file = File {
            source: Source {
                repository: "owner/name".to_owned(),
                commit: run("rev-parse HEAD").trim().to_owned(),
            },
            path: "a b.gb".to_owned(),
            digest: DIGEST.parse().unwrap(),
        };
        let cache = Cache::new(root.path().join("cache"));
        (root, file, cache)
    }

    fn from_mirror(root: &TempDir) -> Fetcher {
        Fetcher {
            mirrors: vec![root.path().join("owner/name")],
            upstream: None,
        }
    }

    fn from_upstream(folder: &Path) -> Fetcher {
        Fetcher {
            mirrors: Vec::new(),
            upstream: Some(format!("file://{}", folder.display())),
        }
    }

    #[test]
    fn a_mirror_gives_what_it_has_and_mends_a_damaged_file() {
        let (root, file, cache) = upstream();
        cache.write(&file, b"damaged").unwrap();
        assert!(cache.read(&file).unwrap_err().contains("checksum"));
        let absent = File {
            path: "absent.gb".to_owned(),
            ..file.clone()
        };
        let missing = from_mirror(&root).fill(&cache, [&absent, &file]).unwrap();
        assert_eq!(
            Vec::from_iter(missing.iter().map(|f| &f.path)),
            ["absent.gb"]
        );
        assert_eq!(cache.read(&file).unwrap(), CONTENTS);
    }

    #[test]
    fn upstream_is_downloaded_and_its_absence_is_no_error() {
        let (root, file, cache) = upstream();
        let nowhere = from_upstream(&root.path().join("nowhere"));
        assert_eq!(nowhere.fill(&cache, [&file]).unwrap().len(), 1);
        let missing = from_upstream(root.path()).fill(&cache, [&file]).unwrap();
        assert!(missing.is_empty());
        assert_eq!(cache.read(&file).unwrap(), CONTENTS);
    }

    #[test]
    fn a_file_with_the_wrong_checksum_is_never_stored() {
        let (root, mut file, cache) = upstream();
        file.digest = "0".repeat(64).parse().unwrap();
        assert!(from_mirror(&root).fill(&cache, [&file]).is_err());
        assert!(cache.read(&file).unwrap_err().contains("is missing"));
    }
}
