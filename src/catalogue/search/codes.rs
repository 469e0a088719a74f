//! Finding products by their codes, in any case and with or without dashes, dots and spaces.

use std::{ops::Range, sync::Arc};

use super::{
    roles::{Role, Token},
    words::{self, Word},
};
use crate::catalogue::Product;

/// How many runs of letters or digits a code inside a message may have.
const MAX_CODE_WORDS: usize = 10;
/// How many longer codes are looked at when a customer typed only the start of one.
const MAX_LONGER_CODES: usize = 200;

/// Every product's codes, sorted for binary search.
#[derive(Debug, Default)]
pub struct Codes(Vec<Code>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Code {
    /// Only its letters and digits, folded.
    key: Box<str>,
    form: Form,
    product: u32,
}

/// The ways of writing `SP000123`, surest first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Full,
    /// `sp123`
    Unpadded,
    /// `123`, which only counts after a word such as `mã`.
    Number,
}

/// A code in a message.
pub struct Mention {
    /// Places in the message's tokens.
    pub span: Range<usize>,
    pub products: Vec<usize>,
}

impl Codes {
    pub fn new(products: &[Arc<Product>]) -> Self {
        let mut codes = Vec::new();
        for (product, it) in (0..).zip(products) {
            for code in it.code.iter().chain(it.variants.iter().flat_map(|variant| &variant.code)) {
                let words = words::split(code);
                let mut add = |key: &str, form| codes.push(Code { key: key.into(), form, product });
                add(&key(&words), Form::Full);
                if let [letters, digits] = &words[..]
                    && digits.is_number()
                    && let number = digits.plain.trim_start_matches('0')
                    && !number.is_empty()
                {
                    // `mẫu 2` is the second one that was shown.
                    if number.len() > 1 {
                        add(number, Form::Number);
                    }
                    if number != digits.plain {
                        add(&format!("{}{number}", letters.plain), Form::Unpadded);
                    }
                }
            }
        }
        codes.sort_unstable();
        codes.dedup();
        codes.shrink_to_fit();
        Self(codes)
    }

    /// The products whose code is `words`, and those whose code only starts so.
    pub fn exact_and_longer(&self, words: &[Word]) -> (Vec<usize>, Vec<usize>) {
        let key = key(words);
        let (exact, longer): (Vec<_>, Vec<_>) = self
            .starting_with(&key)
            .filter(|code| code.form != Form::Number)
            .partition(|code| *code.key == key);
        let products = |codes: Vec<&Code>| codes.iter().map(|it| it.product as usize).collect();
        (products(exact), products(longer))
    }

    /// The codes in a message, taking the longest wherever several start.
    pub fn mentions(&self, tokens: &[Token]) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut start = 0;
        while start < tokens.len() {
            let mention = self.longest_at(tokens, start);
            start = mention.as_ref().map_or(start + 1, |mention| mention.span.end);
            mentions.extend(mention);
        }
        mentions
    }

    fn longest_at(&self, tokens: &[Token], start: usize) -> Option<Mention> {
        let (mut key, mut longest) = (String::new(), None);
        let most = if start == 0 { tokens.len() } else { MAX_CODE_WORDS };
        for (end, token) in (start + 1..).zip(tokens[start..].iter().take(most)) {
            key += &token.word.plain;
            let Some(first) = self.starting_with(&key).next() else { break };
            let typed = &tokens[start..end];
            if typed.len() < tokens.len() && !looks_like_a_code(typed, &key) {
                continue;
            }
            // `AT01` stands for `AT01-DEN-M`, but not for `AT012`.
            let is_stem = *first.key != key && typed.len() > 1 && token.word.is_number();
            let is_meant = |code: &&Code| match &code.key[key.len()..] {
                "" => code.form != Form::Number || typed[0].is_called_a_code,
                rest => is_stem && rest.starts_with(char::is_alphabetic),
            };
            let codes = self.starting_with(&key).take(MAX_LONGER_CODES).filter(is_meant);
            let products: Vec<_> = codes.map(|code| code.product as usize).collect();
            if !products.is_empty() {
                longest = Some(Mention { span: start..end, products });
            }
        }
        longest
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = &Code> {
        let first = self.0.partition_point(|code| *code.key < *start);
        self.0[first..].iter().take_while(move |code| code.key.starts_with(start))
    }
}

/// Whether words inside a longer message can be a code, and not a quantity, an order's number or chatter.
fn looks_like_a_code(typed: &[Token], key: &str) -> bool {
    let numbers = typed.iter().filter(|token| token.word.is_number()).count();
    let has = |role| typed.iter().any(|token| token.role == role);
    match numbers {
        // `Q7` is a district, but none is `Q207`.
        _ if typed.iter().all(|token| token.role >= Role::Aside) => {
            numbers < typed.len() && numbers > 0 && key.len() >= 4
        }
        _ if typed[0].is_called_a_code => true,
        _ if typed.iter().any(|token| token.word.marks != 0) && key.len() < 5 => false,
        0 => has(Role::Subject) && (typed.len() > 1 || typed[0].word.is_foreign()),
        _ if numbers == typed.len() => numbers == 1 && key.len() >= 4,
        // `cho a 2 ly` does not ask for `A2`.
        _ => has(Role::Subject) || key.len() >= 3,
    }
}

fn key(words: &[Word]) -> String {
    words.iter().map(|word| word.plain.as_str()).collect()
}
