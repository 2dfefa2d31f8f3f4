//! Recognizes the names of password variables, and placeholders for passwords.

/// Whether `name` is like `password`, `rootPass` or `db_pw`, as opposed to `bypass` or `passwordFile`.
pub(crate) fn is_password_name(name: &str) -> bool {
    let ends_with = |word: &str| {
        let start = name.len().checked_sub(word.len())?;
        name.get(start..)?.eq_ignore_ascii_case(word).then_some(start)
    };
    let starts_word =
        |start: usize| start == 0 || name.as_bytes()[start - 1] == b'_' || name.as_bytes()[start].is_ascii_uppercase();
    ends_with("password").is_some() || ["pass", "pw"].into_iter().filter_map(ends_with).any(starts_word)
}

/// Whether `text` marks where the reader should put a password, or states that there is none.
pub(super) fn is_placeholder(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_bracketed = text.starts_with(['<', '[', '{', '_']) && text.ends_with(['>', ']', '}', '_']);
    let is_placeholder_word =
        ["password", "pass", "passwd", "null", "none", "unknown", "n/a", "changeme"].contains(&text.as_str());
    let is_instruction =
        text.contains("pass") && ["your", "here", "insert", "enter", "fill"].iter().any(|word| text.contains(word));
    text.bytes().all(|byte| b"x*?-. ".contains(&byte)) || is_bracketed || is_placeholder_word || is_instruction
}

/// Substrings of the names that [`is_secret_name`] accepts.
pub(super) const NAME_FRAGMENTS: [&str; 12] =
    ["pass", "Pass", "PASS", "pw", "Pw", "PW", "psw", "Psw", "PSW", "secret", "Secret", "SECRET"];

/// Accepts what [`is_password_name`] does, and names such as `pwd`, `rootpass`, `passphrase` and `secret2`.
pub(super) fn is_secret_name(name: &str) -> bool {
    const SUFFIXES: [&str; 7] = ["passwd", "pwd", "psw", "pswd", "passphrase", "passcode", "secret"];
    const ACCOUNTS: [&str; 9] = ["root", "admin", "user", "ssh", "ftp", "mail", "bank", "wifi", "db"];
    let name = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_');
    let lowercase = name.to_ascii_lowercase();
    let account = lowercase.strip_suffix("pass").or_else(|| lowercase.strip_suffix("pw"));
    is_password_name(name)
        || SUFFIXES.iter().any(|suffix| lowercase.ends_with(suffix))
        || account.is_some_and(|account| ACCOUNTS.iter().any(|known| account.ends_with(known)))
}

/// Rejects paths, prompts, markup and separators, which are also assigned to names such as `passwd`.
pub(super) fn is_plausible_password(text: &str) -> bool {
    let is_long_enough = text.len() > 2 || text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_markup = text.contains('<') && text.contains('>');
    is_long_enough && !is_markup && !text.starts_with('/') && !text.ends_with([':', ' '])
}
