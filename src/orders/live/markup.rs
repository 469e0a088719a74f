//! Taking JSON out of what a PHP site, such as WordPress, sends.

use serde_json::{Deserializer, Value};

const BOM: char = '\u{feff}';
/// Bounds the work on a long page that holds no JSON.
const MAX_STARTS: usize = 32;

/// The JSON in `body`, which may have a BOM, PHP's notices or HTML before and after it.
pub fn json_within(body: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(body);
    let starts = text.match_indices(['{', '[']).map(|(at, _)| text.split_at(at));
    let starts = starts.filter(|(before, _)| {
        let before = before.trim_end_matches([' ', '\t', BOM]);
        before.is_empty() || before.ends_with(['\n', '>'])
    });
    for (_, rest) in starts.take(MAX_STARTS) {
        let mut values = Deserializer::from_str(rest).into_iter();
        match values.next()? {
            Ok(value) if stands_alone(&rest[values.byte_offset()..]) => return Some(value),
            // A part of an answer that was cut short must not pass for the whole.
            Err(error) if error.is_eof() => return None,
            _ => {}
        }
    }
    None
}

/// Whether a value before `after` is no part of a larger one, nor of a page's script.
fn stands_alone(after: &str) -> bool {
    !after.trim_start().starts_with([',', ';', '=', '"', ']', '}', ')'])
        && !after.trim_start().starts_with("</")
}
