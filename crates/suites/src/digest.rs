//! The hashes that pin files.

use std::str::FromStr;

use anyhow::ensure;
use sha1::Sha1;
use sha2::{Digest as _, Sha256};

/// What a file must hash to, in lower-case hex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Digest {
    /// The SHA-256 of its bytes.
    Sha256(String),
    /// Its git blob id, written `git:ID`. A commit gives that even where the file is absent.
    GitBlob(String),
}

impl Digest {
    /// Whether `bytes` are the pinned file.
    pub fn matches(&self, bytes: &[u8]) -> bool {
        match self {
            Self::Sha256(hex) => format!("{:x}", Sha256::digest(bytes)) == *hex,
            Self::GitBlob(hex) => {
                let header = Sha1::new_with_prefix(format!("blob {}\0", bytes.len()));
                format!("{:x}", header.chain_update(bytes).finalize()) == *hex
            }
        }
    }
}

impl FromStr for Digest {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (hex, digits, digest): (_, _, fn(String) -> Self) = match text.strip_prefix("git:") {
            Some(hex) => (hex, 40, Self::GitBlob),
            None => (text, 64, Self::Sha256),
        };
        ensure!(
            hex.len() == digits && hex.bytes().all(|digit| digit.is_ascii_hexdigit()),
            "`{hex}` is not {digits} hex digits"
        );
        Ok(digest(hex.to_ascii_lowercase()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_tell_files_apart() {
        for text in [
            "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03",
            "git:ce013625030ba8dba906f756967f9e9ca394464a",
        ] {
            let digest: Digest = text.parse().unwrap();
            assert!(digest.matches(b"hello\n"));
            assert!(!digest.matches(b"hello"));
        }
    }

    #[test]
    fn a_short_digest_is_refused() {
        assert!("5891b5".parse::<Digest>().is_err());
    }
}
