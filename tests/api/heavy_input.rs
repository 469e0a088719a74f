//! Input that is large, slow or awkward takes a bounded share of the bot.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    orders_exports::generated,
    support::{Output, Process, World, assert_has},
};

/// What reading any of the files below may add to the process.
const MEMORY_CAP_KIB: usize = 128 << 10;
const HEADER: &str = "order_id,phone,status,items\n";

#[test]
fn a_message_full_of_order_numbers_holds_nobody_up() {
    let world = World::running();
    let numbers: String = (1000..4300).map(|number| format!("#{number} ")).collect();

    world.messenger("7002").send(&numbers);
    world.messenger("7003").send(&numbers[..3996]);

    assert_has(&world.messenger("7001").ask("order 1041, phone 0901000001"), "being made");
    world.messenger("7003").reply(0);
}

/// The XML that goes into each part of a workbook.
#[derive(Default)]
pub struct Parts {
    pub strings: String,
    pub styles: String,
    pub rows: String,
    pub merges: String,
    pub more_sheets: String,
    pub workbook_properties: String,
}

impl Parts {
    /// With 0.4 MiB that does not pack, so that the rest may unpack to 80 MiB.
    pub fn zipped(self) -> Vec<u8> {
        let Self { strings, styles, rows, merges, more_sheets, workbook_properties } = self;
        let link = |kind, target| {
            let kind = format!(
                "http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
            );
            format!(
                r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#
            )
        };
        let sheets = format!(r#"<sheet name="Orders" r:id="r"/>{more_sheets}"#);
        let sheet = format!("<sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells>");
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in [
            ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
            ("xl/_rels/workbook.xml.rels", link("worksheet", "sheet.xml")),
            (
                "xl/workbook.xml",
                format!("<workbook>{workbook_properties}<sheets>{sheets}</sheets></workbook>"),
            ),
            ("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
            ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
            ("xl/sheet.xml", format!("<worksheet>{sheet}</worksheet>")),
        ] {
            zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
            zip.write_all(xml.as_bytes()).unwrap();
        }
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file("xl/media/image.png", stored).unwrap();
        zip.write_all(&[0; 400 << 10]).unwrap();
        zip.finish().unwrap().into_inner()
    }
}

/// Small files that would fill memory, each with its name and the cause that it is refused for.
fn inflating_files() -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let (rows_cause, parts_cause) = ("rows would take over", "styles and sheets would take over");
    let of_long_string = |rows| {
        let strings = format!("<si><t>{}</t></si>", "a".repeat(32_000));
        Parts { strings, rows, ..Parts::default() }.zipped()
    };
    let of_rows = |rows| Parts { rows, ..Parts::default() }.zipped();
    let of_styles = |styles| Parts { styles, ..Parts::default() }.zipped();
    let long_format = format!(
        r#"<numFmts><numFmt numFmtId="200" formatCode="{}"/></numFmts>"#,
        "0".repeat(50_000)
    );
    let styles = |style: &str, count| format!("<cellXfs>{}</cellXfs>", style.repeat(count));
    let cell = r#"<c t="s"><v>0</v></c>"#;
    let header = HEADER.trim().split(',').map(|name| format!(r#"<c t="str"><v>{name}</v></c>"#));
    let header = format!("<row>{}</row>", header.collect::<String>());
    let merged = |merges| {
        let strings = format!("<si><t>{}</t></si>", "a".repeat(32_000));
        let numbers = (2..5000).map(|number| format!("<row><c><v>{number}</v></c></row>"));
        let first = r#"<row><c><v>1</v></c><c t="s"><v>0</v></c></row>"#;
        let rows = format!("{header}{first}{}", numbers.collect::<String>());
        Parts { strings, rows, merges, ..Parts::default() }.zipped()
    };
    let tall_merge = r#"<mergeCell ref="B2:B1048576"/>"#;
    vec![
        ("one long cell merged over every row", merged(tall_merge.to_owned()), rows_cause),
        ("merges that overlap", merged(tall_merge.repeat(5000)), rows_cause),
        (
            "one string in every row",
            of_long_string(format!("<row>{cell}</row>").repeat(20_000)),
            rows_cause,
        ),
        (
            "one cell written again and again",
            of_long_string(format!(
                "<row>{}</row>",
                r#"<c r="A1" t="s"><v>0</v></c>"#.repeat(20_000)
            )),
            "line 1: this row holds over 1 MiB",
        ),
        (
            "cells far to the right",
            of_rows(
                (1..40_000)
                    .map(|row| format!(r#"<row><c r="ALL{row}"><v>1</v></c></row>"#))
                    .collect(),
            ),
            rows_cause,
        ),
        (
            "one giant cell",
            of_rows(format!(r#"<row><c t="str"><v>{}</v></c></row>"#, "a".repeat(5 << 20))),
            "a cell or another piece of the workbook holds over 4 MiB",
        ),
        (
            "empty strings",
            Parts { strings: "<si/>".repeat(1_200_000), ..Parts::default() }.zipped(),
            parts_cause,
        ),
        ("empty styles", of_styles(styles("<xf/>", 1_000_000)), parts_cause),
        (
            "one format in every style",
            of_styles(long_format + &styles(r#"<xf numFmtId="200"/>"#, 5000)),
            parts_cause,
        ),
        (
            "endless sheets",
            Parts { more_sheets: r#"<sheet name="x" r:id="r"/>"#.repeat(5000), ..Parts::default() }
                .zipped(),
            parts_cause,
        ),
        ("endless nesting", of_rows("<a>".repeat(1_000_000)), "not a whole xlsx workbook"),
        ("a CSV of tiny rows", format!("{HEADER}{}", "1\n".repeat(700_000)).into(), rows_cause),
        (
            "a CSV of one row",
            format!("{HEADER}{}", ",".repeat(8 << 20)).into(),
            "line 2: this row holds over 1 MiB",
        ),
        (
            "a CSV of one quoted cell",
            format!("{HEADER}1,\"{}", "a\n".repeat(1 << 20)).into(),
            "line 2: a quote",
        ),
    ]
}

/// `shopbot orders check`, which cannot allocate past the cap.
fn check_under_cap(file: &[u8]) -> Output {
    let world = World::blank().file("export", file);
    let mut shell = std::process::Command::new("sh");
    shell.arg("-c").arg(format!("ulimit -d {MEMORY_CAP_KIB} && exec \"$0\" orders check export"));
    shell.arg(world.command(&[]).get_program()).current_dir(world.folder()).env_clear();
    Process::spawn(&mut shell).finish()
}

#[test]
fn orders_check_refuses_inflating_files_under_a_memory_cap() {
    let wrong = inflating_files().into_iter().filter_map(|(name, file, cause)| {
        let Output { status, stderr, .. } = check_under_cap(&file);
        (status.code() != Some(1) || !stderr.contains(cause))
            .then(|| format!("{name}: {status}: {stderr}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

/// Only Linux tells a running process's peak memory.
#[test]
#[cfg(target_os = "linux")]
fn an_upload_of_an_inflating_file_is_refused_and_takes_little_memory() {
    let world = World::running();
    let owner = world.owner();
    let peak_kib = || {
        let path = format!("/proc/{}/status", world.bots[0].process.id());
        let status = std::fs::read_to_string(path).unwrap();
        crate::support::between(&status, "VmHWM:", "kB").trim().parse::<usize>().unwrap()
    };
    let before = peak_kib();

    for (name, file, cause) in inflating_files() {
        let refused = owner.post_file("/console/upload", &owner.csrf(), &file);
        assert!(peak_kib() - before < MEMORY_CAP_KIB, "{name}: {} KiB", peak_kib());
        assert_eq!(refused.status, 400, "{name}");
        assert_has(&refused.body, cause);
    }
}

#[test]
fn long_honest_files_are_read_under_the_same_cap() {
    for file in [generated::csv(20_000), generated::xlsx(20_000)] {
        assert_has(&check_under_cap(&file).success(), "Orders: 20000\n");
    }
}

#[test]
fn an_order_keeps_its_first_thousand_items() {
    let file = format!("{HEADER}1,0901000001,new,{}\n", "tea;".repeat(1500));
    let printed = check_under_cap(file.as_bytes()).success();
    assert_has(&printed, "line 2: column items: only the order's first 1,000 items are read");
}
