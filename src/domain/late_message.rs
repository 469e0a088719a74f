//! What may still be sent once a platform's reply window has closed.

use serde::{Deserialize, Serialize};

use super::Language;

/// Why a part may go out after the reply window. The model's text never has one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LatePermit {
    /// A member of staff wrote it.
    StaffReply,
    /// The platform holds its wording as a [`Template`], and is sent only the values.
    Template { name: String, language: Language, values: Vec<String> },
}

/// Fixed wording that a platform approves in advance.
pub struct Template {
    pub name: &'static str,
    pub language: Language,
    /// With `{{1}}`, `{{2}}` and so on where the values go.
    pub text: &'static str,
    /// Values for the platform's review.
    pub examples: &'static [&'static str],
}

impl Template {
    /// The text that the customer will read, and the permit that sends it.
    pub fn fill(&self, values: Vec<String>) -> (String, LatePermit) {
        let text = values.iter().zip(1..).fold(self.text.to_owned(), |text, (value, number)| {
            text.replace(&format!("{{{{{number}}}}}"), value)
        });
        (text, LatePermit::Template { name: self.name.to_owned(), language: self.language, values })
    }
}
