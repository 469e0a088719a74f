//! The Comments page and its settings in a real browser.

use crate::{
    browser::PHONE,
    console::signed_in,
    support::{
        Channel, Mishap, World,
        platforms::{comments::Comment, messenger},
    },
};

#[test]
fn the_owner_turns_comments_on_and_clears_their_list_on_a_phone() {
    let world = World::running();
    let browser = signed_in(&world, PHONE);
    browser.open(&world.url("/console/shop/comments"));
    browser.click("[name=reply]");
    browser.click("[name=hide_phones]");
    browser.press("Save");
    browser.sees("Saved");
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 10903, 0))));
    let texts = ["Chốt 2 ly nhé shop, 0901000007", &"giá".repeat(100), "còn size M không?"];
    let comments =
        [0, 1, 2].map(|n| Comment::new(Channel::Messenger, &format!("700{n}"), texts[n]));
    world.platforms.comment(&comments);

    for (language, words) in [("vi", "Có số điện thoại, đã ẩn"), ("en", "Has a phone, hidden")]
    {
        browser.open(&world.url(&format!("/console/language?to={language}")));
        for (page, words) in [("shop/comments", "pages_manage_engagement"), ("comments", words)] {
            browser.open(&world.url(&format!("/console/{page}")));
            browser.sees(words);
            assert_eq!(browser.overflowing(), [""; 0], "{page} in {language}");
        }
    }
    browser.sees("Waiting for the bot: 0");
    browser.press("Mark all as done…");
    browser.press("Take off all that hold no phone (2)");
    browser.sees("Taken off the list");
    browser.press("Done");
    browser.sees("No comment is waiting");
}
