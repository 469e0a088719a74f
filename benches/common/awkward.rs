//! Everything that reads text from outside, and inputs made to cost it the most.
//!
//! The benchmark times these, and a property test counts their allocations.

use std::hint::black_box;

use shopbot::{
    access::Proof,
    catalogue::{Catalogue, Product},
    channel::{messenger, plain_text, split_for, zalo_bot, zalo_oa},
    domain::{
        Answer, Channel, Content, Mentions, OrderNumber, Phone,
        text::{fold_words, has_any_phrase},
    },
};

use super::webhooks::{OA, PAGE, messenger_settings, zalo_bot_settings, zalo_oa_settings};

/// In characters: the longest message that is stored.
const LONGEST_MESSAGE: usize = 20_000;
/// About the 16,000 tokens that the model may write.
const LONGEST_REPLY: usize = 64_000;
/// A longer body is not parsed on the webhooks' thread.
const LONGEST_BODY: usize = 64 << 10;

pub struct Reader {
    pub name: &'static str,
    /// The most characters that it is given.
    pub longest: usize,
    pub shapes: Vec<Shape>,
    pub read: fn(&str),
}

/// An input with `%` where each piece is repeated.
pub struct Shape {
    frame: String,
    pieces: Vec<&'static str>,
}

impl Shape {
    fn new(frame: impl ToString, pieces: &[&'static str]) -> Self {
        Self { frame: frame.to_string(), pieces: pieces.into() }
    }

    pub fn name(&self) -> String {
        format!("{:?}", self.pieces).replace('|', "\\|")
    }

    /// About `length` characters. Each `@` in a piece is a new number.
    pub fn input(&self, length: usize) -> String {
        let repeat = |text: String, piece: &&str| {
            let count = length / self.pieces.len() / piece.replace('@', "1000").chars().count();
            let run = (1000..).take(count).map(|n: usize| piece.replace('@', &n.to_string()));
            text.replacen('%', &run.collect::<String>(), 1)
        };
        self.pieces.iter().fold(self.frame.clone(), repeat)
    }
}

pub fn readers() -> Vec<Reader> {
    let typed = |name, read| Reader { name, longest: LONGEST_MESSAGE, shapes: messages(), read };
    let reply = |name, read| Reader { name, longest: LONGEST_REPLY, shapes: replies(), read };
    // The rest is room for a shape's frame, since Messenger refuses a longer body unread.
    let body = |name, shapes, read| Reader { name, longest: LONGEST_BODY - 512, shapes, read };
    vec![
        typed("Mentions and proof", |text| Proof::default().add(&Mentions::in_text(text))),
        typed("Words and phrases", |text| {
            black_box(has_any_phrase(&fold_words(text), &["don", "mo cua", "a a b"]));
        }),
        typed("Consent", |text| {
            black_box(Answer::in_message(&Content::text(text)));
        }),
        typed("A tool's phone and number", |text| {
            black_box((text.parse::<Phone>().is_ok(), text.parse::<OrderNumber>().is_ok()));
        }),
        typed("A tool's menu item", |text| {
            let coffee = Product { name: "Cà phê sữa".to_owned(), ..Product::default() };
            black_box(
                Catalogue::new(vec![coffee], Vec::new(), Vec::new()).product_called(text).is_ok(),
            );
        }),
        reply("Markdown", |text| drop(black_box(plain_text(text)))),
        reply("Splitting", |text| drop(black_box(split_for(Channel::Messenger, text)))),
        // A wrong signature costs a whole parse, and anyone can send one.
        body("Messenger's webhook", messenger_bodies(), |body| {
            black_box(
                messenger::receive(&messenger_settings(), Some(b"sha256=0"), body.as_bytes())
                    .is_ok(),
            );
        }),
        body("Zalo OA's webhook", zalo_oa_bodies(), |body| {
            black_box(
                zalo_oa::receive(&zalo_oa_settings(), Some(b"mac=0"), body.as_bytes()).is_ok(),
            );
        }),
        body("Zalo Bot's webhook", zalo_bot_bodies(), |body| {
            black_box(zalo_bot::receive(&zalo_bot_settings(), None, body.as_bytes()).is_ok());
        }),
    ]
}

fn repeated(frame: &str, pieces: &[&'static str]) -> impl Iterator<Item = Shape> {
    pieces.iter().map(move |piece| Shape::new(frame, &[piece]))
}

#[rustfmt::skip]
pub fn messages() -> Vec<Shape> {
    let alone = [
        "#@ ", "#111 ", "#a", "#", "đơn @ và ", "0 ", "84.", "1", "090100@ ", "1a1a1a1a1a1 ",
        "@a@b@c@d@e@ ", "1.1.2000 ", "A @ ", "mà 1", "don so ", "ok ", "a ", "ệ",
        // Signs that stand for many letters, and marks that have to be sorted.
        "\u{fdfa}", "㌖", "㎯", "㉼", "⑽", "\u{301}\u{323}",
    ];
    let after_a_marker = [" ", "-1", "a1", " 111", "\u{fdfa}"];
    repeated("1 %", &alone).chain(repeated("#111%", &after_a_marker)).collect()
}

#[rustfmt::skip]
fn replies() -> Vec<Shape> {
    let alone = [
        "a", "a ", "*a ", "*a* ", "_a *b ", "[", "[a](", "[a](b) ", "![", "`a``", "<a ", "> ", "* ", "- a\n",
        "# a\n", "\\", "&", "\n", "|a", "a|b\n-|-\n\n", "[a]: b\n[a]\n\n", "🇻🇳", "\u{301}", "👨\u{200d}",
    ];
    let nested = [["*", "*"], ["**a ", " a**"], ["![", "](b)"], ["[", "]"], ["> ", " "], ["* ", " "], ["* ", "\n"]];
    let nested = nested.iter().map(|pieces| Shape::new("%a%", pieces));
    let table = Shape::new("%\n%\n%", &["|a", "|-", "|a\n"]);
    repeated("%", &alone).chain(nested).chain([table]).collect()
}

/// `message` stands in `frame` where `MESSAGE` does.
fn with_messages(frame: &str) -> Vec<Shape> {
    let shape = |message, pieces| Shape::new(frame.replace("MESSAGE", message), pieces);
    vec![
        shape(r#""text":"%""#, &["\\ud83d"]),
        shape(r#""attachments":[%{}]"#, &["{},"]),
        shape(r#""attachments":[%{}]"#, &[r#"{"payload":1},"#]),
        shape(r#""attachments":%%"#, &["[", "]"]),
        shape(r#"%"text":"a""#, &[r#""@":1,"#]),
    ]
}

fn messenger_bodies() -> Vec<Shape> {
    let entry =
        |fields: &str| format!(r#"{{"object":"page","entry":[{{"id":"{PAGE}",{fields}}}]}}"#);
    const EVENT: &str = r#"{"sender":{"id":@},"referral":1},"#;
    let mut shapes =
        with_messages(&entry(r#""messaging":[{"sender":{"id":1},"message":{MESSAGE}}]"#));
    shapes.extend(repeated(&entry(r#""messaging":[%1]"#), &["1,", "{},", EVENT]));
    shapes.extend(repeated(r#"{"object":"page","entry":[%1]}"#, &["1,"]));
    shapes.push(Shape::new(entry(r#""time":"%","messaging":[%1]"#), &["0", EVENT]));
    shapes
}

fn zalo_oa_bodies() -> Vec<Shape> {
    let parties = format!(r#""sender":{{"id":1}},"recipient":{{"id":"{OA}"}}"#);
    with_messages(&format!(r#"{{"event_name":"user_send_image",{parties},"message":{{MESSAGE}}}}"#))
}

fn zalo_bot_bodies() -> Vec<Shape> {
    let mut shapes = with_messages(
        r#"{"event_name":"message.text.received","message":{"chat":{"id":1},MESSAGE}}"#,
    );
    shapes.push(Shape::new("%{}%", &[r#"{"result":"#, "}"]));
    shapes
}
