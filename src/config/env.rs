//! Named settings from the environment and `.env`.

use std::{collections::HashMap, path::Path, str::FromStr};

use super::{FileError, read_text};

#[derive(Clone, Default, PartialEq)]
pub struct Env(HashMap<String, String>);

/// Names the setting and never repeats its value, which may be a secret.
#[derive(Debug, thiserror::Error)]
pub enum SettingError {
    #[error("{name} must be {expected}")]
    Invalid { name: &'static str, expected: &'static str },
    #[error("{what} needs {}; set {} in .env or the environment", names.join(", "), if names.len() == 1 { "it" } else { "them" })]
    Missing { what: &'static str, names: Vec<&'static str> },
}

impl From<HashMap<String, String>> for Env {
    fn from(values: HashMap<String, String>) -> Self {
        let mut env = Self::default();
        values.iter().for_each(|(name, value)| env.set(name, value));
        env
    }
}

impl Env {
    /// The process's environment, and `.env` in the current folder for what that leaves unset.
    pub fn load() -> Result<Self, FileError> {
        let path = Path::new(".env");
        let mut env = if path.exists() { Self::from_file(path)? } else { Self::default() };
        for (name, value) in std::env::vars_os() {
            env.set(&name.to_string_lossy(), &value.to_string_lossy());
        }
        Ok(env)
    }

    /// An empty value counts as unset, and changes nothing.
    pub fn set(&mut self, name: &str, value: &str) {
        if !value.trim().is_empty() {
            self.0.insert(name.to_owned(), value.trim().to_owned());
        }
    }

    pub fn unset(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Sets those of `names` that are unset here to their values in `other`.
    pub fn fill_from(&mut self, other: &Self, names: &[&str]) {
        for name in names {
            if let (None, Some(value)) = (self.get(name), other.get(name)) {
                self.set(name, value);
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// `None` when unset; an error that says what is `expected` when it does not parse or is not `valid`.
    pub fn parse<T: FromStr>(
        &self,
        name: &'static str,
        expected: &'static str,
        valid: impl Fn(&T) -> bool,
    ) -> Result<Option<T>, SettingError> {
        let parse = |text: &str| {
            text.parse().ok().filter(&valid).ok_or(SettingError::Invalid { name, expected })
        };
        self.get(name).map(parse).transpose()
    }

    /// Settings that only work together: all of them, none of them, or an error naming the missing ones.
    pub fn group<const N: usize>(
        &self,
        what: &'static str,
        names: [&'static str; N],
    ) -> Result<Option<[String; N]>, SettingError> {
        let missing: Vec<_> = names.into_iter().filter(|name| self.get(name).is_none()).collect();
        match missing.len() {
            0 => Ok(Some(names.map(|name| self.0[name].clone()))),
            count if count == N => Ok(None),
            _ => Err(SettingError::Missing { what, names: missing }),
        }
    }

    fn from_file(path: &Path) -> Result<Self, FileError> {
        let text = read_text(path)?;
        let mut env = Self::default();
        // Line by line, so that an error can name its line without quoting a secret.
        for (line, number) in text.lines().zip(1..) {
            for entry in dotenvy::from_read_iter(line.trim().as_bytes()) {
                let cause =
                    "expected NAME=value; put a value with spaces or symbols in single quotes";
                let (name, value) = entry.map_err(|_| FileError::new(path, Some(number), cause))?;
                env.set(&name, &value);
            }
        }
        Ok(env)
    }
}
