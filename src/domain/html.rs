//! Taking plain text out of HTML.

/// Without tags, comments, styles and scripts, and with entities decoded.
pub fn plain_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>').filter(|(tag, _)| is_tag(tag)) {
            Some((tag, _)) if tag.starts_with("style") || tag.starts_with("script") => {}
            Some((_, after)) => text.extend([" ", after]),
            None => text.extend(["<", piece]),
        }
    }
    // WordPress often escapes a text that was already escaped.
    html_escape::decode_html_entities(&text.replace("&amp;", "&")).into()
}

/// Whether `inside`, found between angle brackets, is markup. In `<5 kg, >2 kg` it is not.
fn is_tag(inside: &str) -> bool {
    let name = inside.strip_prefix('/').unwrap_or(inside);
    name.starts_with(|c: char| c.is_ascii_alphabetic()) || inside.starts_with("!--")
}
