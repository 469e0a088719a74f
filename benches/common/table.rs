use super::sized;

/// A column of a table: what each row is, and its figure.
pub type Figures = Vec<(String, String)>;

pub fn figures<const N: usize>(rows: [(&str, String); N]) -> Figures {
    rows.map(|(what, figure)| (what.to_owned(), figure)).into()
}

/// Measures at the usual size and at ten times it.
pub fn by_size(title: &str, unit: &str, usual: usize, measure: impl Fn(usize) -> Figures) {
    let sizes = [sized(usual), 10 * sized(usual)];
    print(title, &sizes.map(|size| (format!("{size} {unit}"), measure(size))));
}

pub fn print(title: &str, columns: &[(String, Figures)]) {
    let names: Vec<_> = columns.iter().map(|(name, _)| name.as_str()).collect();
    heading(title, &[&[""], &names[..]].concat());
    for (index, (what, _)) in columns[0].1.iter().enumerate() {
        let cells: Vec<_> = columns.iter().map(|(_, column)| column[index].1.as_str()).collect();
        println!("| {what} | {} |", cells.join(" | "));
    }
}

pub fn heading(title: &str, columns: &[&str]) {
    println!(
        "\n## {title}\n\n| {} |\n|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len() - 1)
    );
}
