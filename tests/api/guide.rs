//! The guides in `docs/huong-dan`, as the console serves them.

use crate::support::{World, assert_has, assert_lacks, between};

#[test]
fn each_guide_opens_from_more_and_every_picture_that_it_names_loads() {
    let world = World::running();
    for (reader, path, title) in [
        (world.owner(), "/console/guide/owner", "Hướng dẫn cho chủ shop"),
        (world.staff(), "/console/guide/staff", "Hướng dẫn cho nhân viên"),
    ] {
        assert_has(&reader.page("/console/more"), &format!(r#"href="{path}""#));
        let page = reader.page(path);
        let guide = between(&page, "<article", "</article>");
        assert_has(guide, &format!("<h1>{title}</h1>"));
        assert_lacks(guide, ".md\"");

        let pictures: Vec<_> = guide.split("<img").skip(1).collect();
        assert!(!pictures.is_empty(), "{path} has no pictures");
        for picture in pictures {
            let address = between(picture, "src=\"", "\"");
            let response = reader.get(address);
            assert_eq!(response.status, 200, "{address}");
            assert_eq!(response.header("content-type"), Some("image/png"), "{address}");
        }
    }
}
