//! Putting a script's text together from its libraries, since Redis has no `require`.

use foldhash::HashSet;

use super::shared;

/// The first line, the libraries and the script's own file.
pub(super) fn assemble(flags: &str, libraries: &str, body: &str) -> String {
    let libraries = without_unused_functions(libraries, body);
    // No script uses all of a library's constants, so luacheck reports unused variables (211) only in its own file.
    with_shared_values(&format!(
        "#!lua flags={flags}\n-- luacheck: push ignore 211\n{libraries}-- luacheck: pop\n{body}"
    ))
}

/// Puts each shared constant's value in the place of its name. As locals they would be bound to every function that
/// uses them, on every call.
fn with_shared_values(source: &str) -> String {
    let name_and_rest = |piece| {
        let name = str::trim_end_matches(piece, ends_a_name);
        [shared::value_of(name).unwrap_or(name), &piece[name.len()..]]
    };
    source.split_inclusive(ends_a_name).flat_map(name_and_rest).collect()
}

/// Redis builds each of a script's functions on every call, and Lua allows a script only 200 local names.
fn without_unused_functions(libraries: &str, body: &str) -> String {
    let mut used: HashSet<_> = names(body).collect();
    let mut kept = Vec::new();
    // A local function comes before all that use it, so one pass from the end finds them all.
    for piece in pieces(libraries).iter().rev() {
        if function_name(piece).is_none_or(|name| used.contains(name)) {
            used.extend(names(piece));
            kept.push(*piece);
        }
    }
    kept.into_iter().rev().collect()
}

/// Each top-level function whole, and each line between them.
fn pieces(mut source: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(line) = source.split_inclusive('\n').next() {
        let length = if function_name(line).is_some() && !line.ends_with(" end\n") {
            source.find("\nend\n").expect("a function ends") + "\nend\n".len()
        } else {
            line.len()
        };
        let (piece, rest) = source.split_at(length);
        pieces.push(piece);
        source = rest;
    }
    pieces
}

fn function_name(piece: &str) -> Option<&str> {
    names(piece.strip_prefix("local function ")?).next()
}

/// The words outside comment lines.
fn names(source: &str) -> impl Iterator<Item = &str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("--"));
    code.flat_map(|line| line.split(ends_a_name)).filter(|name| !name.is_empty())
}

fn ends_a_name(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}
