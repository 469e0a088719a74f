//! Naming a device so that its owner knows it in a list.

/// Each list has what to look for in a `User-Agent`, and its name. The first match wins, since
/// browsers also claim to be those further down.
const SYSTEMS: &[(&str, &str)] = &[
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Android", "Android"),
    ("Windows", "Windows"),
    ("Macintosh", "Mac"),
    ("CrOS", "Chromebook"),
    ("Linux", "Linux"),
];
const BROWSERS: &[(&str, &str)] = &[
    ("coc_coc", "Cốc Cốc"),
    ("SamsungBrowser", "Samsung Internet"),
    ("Edg", "Edge"),
    ("OPR/", "Opera"),
    ("Firefox/", "Firefox"),
    ("Chrome/", "Chrome"),
    ("Safari/", "Safari"),
];

/// A device's name from its `User-Agent`, such as `Android · Chrome`.
pub fn of(user_agent: &str) -> String {
    let find = |known: &[(&str, &'static str)]| {
        known.iter().find_map(|&(mark, name)| user_agent.contains(mark).then_some(name))
    };
    let names: Vec<_> = [SYSTEMS, BROWSERS].into_iter().filter_map(find).collect();
    if names.is_empty() { "Web".to_owned() } else { names.join(" · ") }
}
