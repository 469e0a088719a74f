//! What the model writes beside the call that ends its turn.

use std::mem::take;

use crate::domain::text::fold_words;

/// For words that go before a summary: a yes to a question in them would be taken for a yes to the summary.
pub fn without_questions(text: &str) -> String {
    let (mut kept, mut sentence) = (String::new(), String::new());
    for word in text.split_inclusive(char::is_whitespace) {
        sentence.push_str(word);
        // A question mark inside a word belongs to an address.
        let ending = &word[word.trim_end_matches(|c: char| !c.is_alphanumeric()).len()..];
        if ending.contains(['?', '？']) {
            sentence.clear();
        } else if ending.contains(['.', '!', '\n']) {
            kept.extend(unless_asking(take(&mut sentence)));
        }
    }
    kept.extend(unless_asking(sentence));
    kept
}

/// Vietnamese can ask without a question mark, by ending in "không" or "chưa".
fn unless_asking(sentence: String) -> Option<String> {
    let words = fold_words(&sentence);
    let last = words.rsplit(' ').find(|word| !["a", "ban", "nhi"].contains(word));
    Some(sentence).filter(|_| !matches!(last, Some("khong" | "chua")))
}
