//! Reads `test-roms/` into a list of cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::Digest;

const FORMAT: u32 = 1;

/// A pinned commit of a repository on GitHub.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// `OWNER/NAME`.
    pub repository: String,
    /// The commit's full id.
    pub commit: String,
}

/// A pinned file.
#[derive(Clone, Debug)]
pub struct File {
    /// Where it comes from.
    pub source: Source,
    /// Its path there.
    pub path: String,
    /// What it must hash to.
    pub digest: Digest,
}

/// How a case is judged. `test-roms/README.md` gives each rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// By the screen's shades.
    Picture,
    /// By what the screen prints, in whatever colour.
    Text,
    /// By the serial port or the status byte in cartridge RAM.
    Blargg,
    /// By the registers at `LD B,B`.
    Registers,
    /// By $FF82.
    Microtest,
    /// As single-step vectors for the CPU alone.
    Vectors,
}

/// One ROM, or one file of vectors.
#[derive(Clone, Debug)]
pub struct Case {
    /// The suite's name.
    pub suite: String,
    /// `SUITE::PATH`, without the file's extension.
    pub name: String,
    /// The ROM or the vectors.
    pub file: File,
    /// The pictures that count as a pass.
    pub pictures: Vec<File>,
    /// How to judge it.
    pub method: Method,
    /// How long the ROM may take.
    pub frames: u64,
    /// Why it is expected to fail, if it is.
    pub known_failure: Option<String>,
}

impl Case {
    /// Every file that it needs.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        std::iter::once(&self.file).chain(&self.pictures)
    }
}

/// Every case, suite by suite.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// In the manifest's order.
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: u32,
    sources: BTreeMap<String, Source>,
    suite: Vec<Suite>,
    games: Option<Games>,
    known_failures: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Games {
    source: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    name: String,
    source: String,
    folder: String,
    judge: Method,
    #[serde(default)]
    judge_of: BTreeMap<String, Method>,
    #[serde(default)]
    pictures: Vec<String>,
    #[serde(default)]
    frames: u64,
}

impl Manifest {
    /// The manifest of this checkout.
    pub fn of_checkout() -> Result<Self> {
        Self::read(&crate::checkout().join("test-roms"))
    }

    /// The games that other crates' tests play. They are fetched with the suites, but are no cases.
    pub fn games_of_checkout() -> Result<Vec<File>> {
        let folder = crate::checkout().join("test-roms");
        let document: Document = toml::from_str(&read_text(&folder.join("manifest.toml"))?)?;
        let Some(games) = &document.games else {
            return Ok(Vec::new());
        };
        let list = read_text(&folder.join("files/games.txt"))?;
        let files = listed_files(document.source(&games.source)?, "", &list);
        Ok(files.context("files/games.txt")?.into_values().collect())
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("manifest.toml");
        Self::parse(&read_text(&path)?, |suite| {
            read_text(&folder.join(format!("files/{suite}.txt")))
        })
        .with_context(|| path.display().to_string())
    }

    fn parse(text: &str, list_of: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let mut document: Document = toml::from_str(text)?;
        ensure!(document.format == FORMAT, "`format` must be {FORMAT}");
        let mut cases = Vec::new();
        for suite in &document.suite {
            let source = document.source(&suite.source)?;
            let listed = suite.cases(source, &list_of(&suite.name)?);
            cases.extend(listed.with_context(|| format!("files/{}.txt", suite.name))?);
        }
        for case in &mut cases {
            case.known_failure = document.known_failures.remove(&case.name);
        }
        if let Some(name) = document.known_failures.keys().next() {
            bail!("the known failure `{name}` is not a case");
        }
        Ok(Self { cases })
    }
}

impl Document {
    fn source(&self, name: &str) -> Result<&Source> {
        self.sources
            .get(name)
            .with_context(|| format!("no source `{name}`"))
    }
}

impl Suite {
    /// One case for each file in `list` that is not a picture.
    fn cases(&self, source: &Source, list: &str) -> Result<Vec<Case>> {
        let files = listed_files(source, &self.folder, list)?;
        let programs = files.iter().filter(|(name, _)| !name.ends_with(".png"));
        programs
            .map(|(name, file)| self.case(name, file, &files))
            .collect()
    }

    fn case(&self, name: &str, file: &File, files: &BTreeMap<&str, File>) -> Result<Case> {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let method = *self.judge_of.get(stem).unwrap_or(&self.judge);
        let picture = |ending| files.get(format!("{stem}{ending}").as_str()).cloned();
        let pictures: Vec<_> = self.pictures.iter().filter_map(picture).collect();
        ensure!(
            !pictures.is_empty() || !matches!(method, Method::Picture | Method::Text),
            "{name} has no picture"
        );
        Ok(Case {
            suite: self.name.clone(),
            name: format!("{}::{stem}", self.name),
            file: file.clone(),
            pictures,
            method,
            frames: self.frames,
            known_failure: None,
        })
    }
}

/// The files of a list, by their names in `folder`.
fn listed_files<'a>(
    source: &Source,
    folder: &str,
    list: &'a str,
) -> Result<BTreeMap<&'a str, File>> {
    let mut files = BTreeMap::new();
    for (line, number) in list.lines().zip(1..) {
        let place = || format!("line {number}");
        let (digest, name) = line.split_once("  ").with_context(place)?;
        let file = File {
            source: source.clone(),
            path: match folder {
                "" => name.to_owned(),
                folder => format!("{folder}/{name}"),
            },
            digest: digest.parse().with_context(place)?,
        };
        files.insert(name, file);
    }
    Ok(files)
}

fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(known_failures: &str, files: &[&str]) -> Result<Manifest> {
        let text = format!(
            "format = 1
            sources.home = {{ repository = 'a/b', commit = 'c' }}
            known_failures = {{ {known_failures} }}
            [[suite]]
            name = 'own'
            source = 'home'
            folder = 'roms'
            judge = 'picture'
            pictures = ['.png']"
        );
        let line = |name| format!("{:064}  {name}\n", 0);
        Manifest::parse(&text, |_| Ok(files.iter().map(line).collect()))
    }

    #[test]
    fn a_case_gets_its_picture_and_known_failure() {
        let cases = parse("'own::a b' = 'why'", &["a b.gb", "a b.png"]);
        let [case] = &cases.unwrap().cases[..] else {
            panic!("one case expected");
        };
        assert_eq!(case.pictures[0].path, "roms/a b.png");
        assert_eq!(case.known_failure.as_deref(), Some("why"));
    }

    #[test]
    fn a_stale_known_failure_and_a_missing_picture_are_refused() {
        let error = |result: Result<Manifest>| format!("{:#}", result.unwrap_err());
        assert!(error(parse("'own::gone' = 'why'", &[])).contains("`own::gone` is not a case"));
        assert!(error(parse("", &["a.gb"])).contains("a.gb has no picture"));
    }

    #[test]
    fn no_case_has_dropped_out_of_the_checkout() {
        let cases = Manifest::of_checkout().unwrap().cases;
        let count = |suite| cases.iter().filter(|case| case.suite == suite).count();
        let shootout = ["blargg", "mooneye", "mealybug", "small"];
        assert_eq!(shootout.map(count), [38, 95, 24, 8]);
        let others = ["blargg-combined", "rtc3test", "gbmicrotest", "sm83"];
        assert_eq!(others.map(count), [5, 3, 482, 500]);
    }
}
