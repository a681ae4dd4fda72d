//! Paths as words that can be pasted into a shell.

use std::path::Path;

/// `path`, quoted so that a shell passes it on as it is.
pub fn word(path: &Path) -> String {
    // It would be taken for an option.
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return word(&Path::new(".").join(path));
    }
    match path
        .to_str()
        .filter(|text| !text.contains(char::is_control))
    {
        Some(text) if cfg!(windows) || !text.contains(['$', '`', '"', '\\', '!']) => {
            format!("\"{text}\"")
        }
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => format!("$'{}'", path.as_os_str().as_encoded_bytes().escape_ascii()),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_shell_reads_back_the_very_name() {
        let texts = [
            "a b.gb",
            "ca$h.gb",
            "cafe\u{301}.gb",
            "it's `a` \"b\"!\\",
            "\x1B[2J'\n",
        ];
        for name in texts
            .map(str::as_bytes)
            .into_iter()
            .chain([&b"caf\xE9a"[..]])
        {
            let word = word(Path::new(OsStr::from_bytes(name)));
            assert!(!word.contains(char::is_control), "{word}");
            let echo = Command::new("bash")
                .args(["-c", &format!("printf %s {word}")])
                .output();
            assert_eq!(echo.unwrap().stdout, name, "{word}");
        }
        assert_eq!(word(Path::new("-x.gb")), r#""./-x.gb""#);
    }
}
