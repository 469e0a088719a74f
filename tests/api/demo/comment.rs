//! The demo's comment.

use serde_json::json;

use super::Demo;
use crate::support::{World, assert_has, get, post, wait_for};

#[test]
fn the_suggested_comment_is_answered_with_the_price_of_what_the_post_shows() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let suggested = get(&format!("{}/demo/suggestions.json", demo.url)).json();
    for (psid, language, heading) in [("9101", "en", "our prices"), ("9102", "vi", "giá của quán")]
    {
        let (url, comment) = (demo.conversation_url(psid), &suggested["comment"][language]);

        assert_eq!(post(&format!("{url}/comment"), &[], &comment.to_string()).status, 204);

        let chat = wait_for("the private reply", || {
            let chat = get(&url).json();
            (chat["records"].as_array()?.last()?["outcome"] == json!("delivered")).then_some(chat)
        });
        assert_eq!(chat["bubbles"][0]["post"], comment["post"]);
        let reply = chat["bubbles"][1]["text"].as_str().unwrap();
        assert_has(reply, heading);
        assert_has(reply, "cà phê muối: 35.000đ");
    }
}
