//! An owner's query, with parameters such as `:phone` turned into the database's own.

use std::sync::Arc;

use crate::orders::live::spelling::Spelling;

pub struct Query {
    pub text: Arc<str>,
    /// One for each placeholder, in order.
    pub parameters: Vec<Spelling>,
}

/// What opens and closes a stretch in which a colon is only a colon.
const VERBATIM: [(&str, &str); 6] =
    [("'", "'"), ("\"", "\""), ("`", "`"), ("--", "\n"), ("/*", "*/"), ("::", "")];

impl Query {
    /// `placeholder` writes the nth parameter, counting from 1.
    pub fn parse(
        sql: &str,
        known: &[Spelling],
        placeholder: fn(usize) -> String,
    ) -> Result<Self, String> {
        let (mut text, mut parameters) = (String::new(), Vec::new());
        let mut rest = sql.trim().trim_end_matches(';');
        while let Some(next) = rest.chars().next() {
            let length = verbatim(rest).unwrap_or(next.len_utf8());
            let (piece, after) = rest.split_at(length);
            rest = after;
            match piece {
                ";" => return Err("write one statement only".to_owned()),
                ":" if after.starts_with(char::is_alphabetic) => {
                    rest = after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
                    parameters.push(Spelling::named(&after[..after.len() - rest.len()], known)?);
                    text += &placeholder(parameters.len());
                }
                _ => text += piece,
            }
        }
        if parameters.is_empty() {
            let names = Spelling::list(known);
            return Err(format!("use one of {names}, after a colon and outside quotes"));
        }
        Ok(Self { text: text.into(), parameters })
    }
}

/// The length of the quotation, comment or cast that `sql` starts with.
fn verbatim(sql: &str) -> Option<usize> {
    let (open, close) = VERBATIM.into_iter().find(|(open, _)| sql.starts_with(open))?;
    Some(sql[open.len()..].find(close).map_or(sql.len(), |at| open.len() + at + close.len()))
}
