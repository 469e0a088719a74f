//! Reading a phrase back from its English.

use std::collections::HashMap;

/// What `text` has in each `{gap}` of `template`. `None` if the words around the gaps differ.
///
/// A gap ends where the words after it first occur, except that the last gap takes all that it can.
pub fn gaps<'a>(template: &'a str, text: &'a str) -> Option<HashMap<&'a str, &'a str>> {
    let mut pieces = template.split('{').peekable();
    let mut rest = text.strip_prefix(pieces.next()?)?;
    let mut gaps = HashMap::new();
    while let Some(piece) = pieces.next() {
        let (name, words) = piece.split_once('}')?;
        let (filling, after) = match pieces.peek() {
            Some(_) => rest.split_once(words)?,
            None => (rest.strip_suffix(words)?, ""),
        };
        gaps.insert(name, filling);
        rest = after;
    }
    rest.is_empty().then_some(gaps)
}
