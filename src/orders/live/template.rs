//! A URL's path and query with gaps in it, such as `/orders?search={phone}`.

use super::spelling::Spelling;
use crate::{orders::key::Key, systems::request::escaped};

pub struct Template {
    /// Each gap, with the text before it.
    gaps: Vec<(String, Spelling)>,
    end: String,
    /// The key is in the path, so 404 means that there is no such order.
    pub names_one_order: bool,
}

impl Template {
    pub fn parse(text: &str, known: &[Spelling]) -> Result<Self, String> {
        // This keeps a customer's text out of the host's name.
        if !text.starts_with('/') {
            return Err("write what follows base, starting with /".to_owned());
        }
        let (mut gaps, mut rest) = (Vec::new(), text);
        while let Some((before, opened)) = rest.split_once('{') {
            let (name, after) = opened.split_once('}').ok_or("a { is never closed")?;
            gaps.push((before.to_owned(), Spelling::named(name, known)?));
            rest = after;
        }
        let Some((start, _)) = gaps.first() else {
            return Err(format!("put one of {} in braces", Spelling::list(known)));
        };
        Ok(Self { names_one_order: !start.contains('?'), gaps, end: rest.to_owned() })
    }

    /// `None` if the key lacks a spelling that is needed.
    pub fn fill(&self, key: Key, page_id: Option<&str>) -> Option<String> {
        let filled = self.gaps.iter().map(|(before, spelling)| {
            Some(format!("{before}{}", escaped(&spelling.of(key, page_id)?)))
        });
        Some(filled.collect::<Option<String>>()? + &self.end)
    }
}
