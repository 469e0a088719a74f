use std::{
    fmt,
    sync::atomic::{AtomicU32, Ordering},
};

use serde_json::{Value, json};

use super::{Channel, Reply, World, wait_for};

/// One person on one platform.
pub struct Customer<'a> {
    world: &'a World,
    pub channel: Channel,
    /// The platform's id.
    pub id: String,
}

/// A made-up word in a message. The fake model repeats it, which ties an answer to its question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker(String);

impl<'a> Customer<'a> {
    pub(super) fn new(world: &'a World, channel: Channel, id: &str) -> Self {
        Self { world, channel, id: id.to_owned() }
    }

    /// The webhook body for a text from this customer, sent now.
    pub fn text_event(&self, text: &str) -> Value {
        self.channel.text_event(&self.id, text)
    }

    /// Delivers a signed webhook on this customer's channel, which must get a 200.
    #[track_caller]
    pub fn post(&self, body: &Value) {
        self.world.platforms.post(self.channel, body).assert_ok();
    }

    /// Sends exactly this text.
    #[track_caller]
    pub fn send(&self, text: &str) {
        self.post(&self.text_event(text));
    }

    /// Sends the text with a new marker at its end.
    #[track_caller]
    pub fn say(&self, text: &str) -> Marker {
        let marker = Marker::new();
        self.send(&format!("{text} {marker}"));
        marker
    }

    #[track_caller]
    pub fn answer_to(&self, marker: &Marker) -> String {
        wait_for(&format!("the answer to {marker}"), || {
            self.replies().into_iter().find(|reply| marker.is_in(reply))
        })
    }

    /// Says the text and waits for the model's answer to it.
    #[track_caller]
    pub fn ask(&self, text: &str) -> String {
        self.answer_to(&self.say(text))
    }

    /// Says the text and waits for the next reply, whatever it is: fixed sentences hold no marker.
    #[track_caller]
    pub fn exchange(&self, text: &str) -> String {
        let before = self.replies().len();
        self.say(text);
        self.reply(before)
    }

    /// Types a number and a phone, and has the model look the number up. Gives the answer.
    #[track_caller]
    pub fn guess(&self, number: impl fmt::Display, phone: &str) -> String {
        self.world.model.queue([Reply::call("get_order", json!({"order_id": number.to_string()}))]);
        self.ask(&format!("order {number}, phone {phone}"))
    }

    /// What has reached this customer so far.
    pub fn replies(&self) -> Vec<String> {
        self.world.platforms.delivered_to(self.channel, &self.id)
    }

    /// Waits for a reply; the first is 0.
    #[track_caller]
    pub fn reply(&self, index: usize) -> String {
        wait_for(&format!("reply {index} to {self}"), || self.replies().into_iter().nth(index))
    }

    #[track_caller]
    pub fn audit(&self) -> Vec<Value> {
        self.world.audit(&["--customer", &self.to_string()])
    }

    /// This customer's audit lines so far of one kind, such as `tool_call`.
    #[track_caller]
    pub fn events(&self, name: &str) -> Vec<Value> {
        self.audit().into_iter().filter(|line| line["event"] == name).collect()
    }

    /// Waits for an audit line that has all the fields of `pattern`.
    #[track_caller]
    pub fn audited(&self, pattern: Value) -> Value {
        let fields = pattern.as_object().unwrap();
        wait_for(&format!("{pattern} in the audit log of {self}"), || {
            let fits = |line: &Value| fields.iter().all(|(name, value)| &line[name] == value);
            self.audit().into_iter().find(fits)
        })
    }

    /// Waits for the conversation to be put in front of staff.
    #[track_caller]
    pub fn flagged(&self, reason: &str) -> Value {
        self.audited(json!({"event": "handover", "reason": reason}))
    }
}

/// As the commands write it: `messenger:7001`.
impl fmt::Display for Customer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.channel, self.id)
    }
}

impl Marker {
    pub const STEM: &'static str = "wvx";
    const LETTERS: usize = 7;

    /// All letters, so that it is never taken for an order or a phone.
    pub fn new() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let digits = format!("{:01$}", MADE.fetch_add(1, Ordering::Relaxed), Self::LETTERS);
        let letters: String = digits.bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
        Self(format!("{}{letters}", Self::STEM))
    }

    pub fn all_in(text: &str) -> Vec<Self> {
        let length = Self::STEM.len() + Self::LETTERS;
        let words = text.match_indices(Self::STEM).filter_map(|(at, _)| text.get(at..at + length));
        words.map(|word| Self(word.to_owned())).collect()
    }

    pub fn is_in(&self, text: &str) -> bool {
        text.contains(&self.0)
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
