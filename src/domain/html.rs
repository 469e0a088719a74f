//! Taking plain text out of HTML.

/// Elements whose content is code and not text.
const HIDDEN_ELEMENTS: [&str; 2] = ["style", "script"];

/// The text without tags, comments, styles and scripts, and with entities decoded.
pub fn plain_text(html: &str) -> String {
    let html = html.replace("<![CDATA[", "").replace("]]>", "");
    let (mut text, mut rest) = (String::new(), &*html);
    while let Some((before, inside)) = rest.split_once('<') {
        let after = skip_markup(inside);
        text.extend([before, if after.is_some() { " " } else { "<" }]);
        rest = after.unwrap_or(inside);
    }
    text.push_str(rest);
    // WordPress often escapes a text that was already escaped.
    html_escape::decode_html_entities(&text.replace("&amp;", "&")).into()
}

/// What follows the markup that a `<` just before `inside` opens. `None` if it opens none, as in `<5 kg, >2 kg`.
/// As in a browser, a comment, style or script that is never closed takes the rest.
fn skip_markup(inside: &str) -> Option<&str> {
    if let Some(comment) = inside.strip_prefix("!--") {
        return Some(comment.split_once("-->").map_or("", |(_, after)| after));
    }
    let (tag, rest) = inside.split_at(inside.find(['<', '>'])?);
    let after = rest.strip_prefix('>')?;
    // Word also writes `<![endif]>` and `<?xml …>`.
    let name = ["/", "![", "!", "?"].iter().find_map(|mark| tag.strip_prefix(mark)).unwrap_or(tag);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let Some(hidden) =
        HIDDEN_ELEMENTS.iter().find(|name| starts_with_name(tag, name) && !tag.ends_with('/'))
    else {
        return Some(after);
    };
    let mut end_tags = after.match_indices("</").map(|(at, _)| &after[at..]);
    Some(end_tags.find(|end_tag| starts_with_name(&end_tag[2..], hidden)).unwrap_or(""))
}

fn starts_with_name(tag: &str, name: &str) -> bool {
    tag.split_at_checked(name.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(name) && !rest.starts_with(char::is_alphanumeric)
    })
}
