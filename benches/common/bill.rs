//! What Anthropic would charge for a series of requests, by its published rules for caching. A token is four bytes.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::Value;

/// Sonnet 5.6's dollars for a million tokens.
const INPUT: f64 = 2.0;
const OUTPUT: f64 = 10.0;
const CACHE_READ: f64 = 0.1;
const CACHE_WRITE: f64 = 2.5;
/// How many blocks before a mark are searched for a cached prefix.
const LOOK_BACK: usize = 20;

/// Nothing in its cache lapses, as in a chat with no pause of five minutes.
#[derive(Default)]
pub struct Bill(HashSet<u64>);

impl Bill {
    /// In millionths of a dollar.
    pub fn charge(&mut self, request: &Value, answer: &str) -> f64 {
        let list = |value: &Value| value.as_array().unwrap().clone();
        let messages = list(&request["messages"]).into_iter().flat_map(|it| list(&it["content"]));
        let blocks =
            [list(&request["tools"]), list(&request["system"]), messages.collect()].concat();
        let (mut hasher, mut total, mut prefixes) = (DefaultHasher::new(), 0.0, Vec::new());
        let (mut read, mut cached) = (0.0, 0.0);
        for mut block in blocks {
            let is_marked = block.as_object_mut().unwrap().shift_remove("cache_control").is_some();
            let text = block["text"].as_str().map_or(block.to_string(), str::to_owned);
            text.hash(&mut hasher);
            total += tokens(&text);
            prefixes.push((hasher.finish(), total));
            if is_marked {
                let hit = prefixes.iter().rev().take(LOOK_BACK).find(|it| self.0.contains(&it.0));
                (read, cached) = (hit.map_or(read, |it| it.1), total);
                self.0.insert(hasher.finish());
            }
        }
        read * CACHE_READ
            + (cached - read) * CACHE_WRITE
            + (total - cached) * INPUT
            + tokens(answer) * OUTPUT
    }
}

fn tokens(text: &str) -> f64 {
    text.len() as f64 / 4.0
}
