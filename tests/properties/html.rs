//! A product's description loses its markup, and none of its words.

use shopbot::domain::html::plain_text;

#[test]
fn comments_styles_and_scripts_go_whole_and_other_angle_brackets_stay() {
    for (html, words) in [
        ("<p>Áo</p><!-- <b>giá vốn</b> > 50k -->thun", "Áo thun"),
        ("<!--[if gte mso 9]><xml>Normal</xml><![endif]-->Áo", "Áo"),
        ("<![CDATA[<b>Áo</b>]]>", "Áo"),
        ("<script src=a />Áo", "Áo"),
        ("<!DOCTYPE html><![if !supportLists]>Áo<![endif]>", "Áo"),
        ("<STYLE>p { color: red }</STYLE>Áo", "Áo"),
        ("<script>if (a<b) show('<p>x</p>')</script>Áo", "Áo"),
        ("Áo<style>p {", "Áo"),
        ("bé <5 kg, >2 kg <3", "bé <5 kg, >2 kg <3"),
        ("a <b <i>c</i> &amp;amp; d", "a <b c & d"),
    ] {
        assert_eq!(Vec::from_iter(plain_text(html).split_whitespace()).join(" "), words, "{html}");
    }
}
