//! Reading a shop's documents into passages.

use std::io::{Cursor, Write};

use shopbot::catalogue::documents::{DocumentError, MAX_DOCUMENT_BYTES, Passage, read_document};
use unicode_normalization::UnicodeNormalization;
use zip::{ZipWriter, write::SimpleFileOptions};

const TEXT: &str = "Chào bạn.\n\nĐỔI TRẢ\n=======\nĐổi trong 7 ngày.\nCOD: 30K\n\nGiữ nguyên tem.\n\n\
    BẢNG SIZE\nSize\tNgực\tEo\nM\t\t66\n";
/// As a Vietnamese Word names them.
const STYLES: &str = r#"<w:styles>
    <w:style w:styleId="u1"><w:name w:val="heading 1"/></w:style>
    <w:style w:styleId="An"><w:name w:val="Ghi chú"/><w:rPr><w:vanish/></w:rPr></w:style>
</w:styles>"#;

/// Each passage as `[heading] text`.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let show = |it: Passage| format!("[{}] {}", it.heading.unwrap_or_default(), it.text);
    read_document(name, bytes.as_ref()).unwrap().into_iter().map(show).collect()
}

fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn docx(body: &str) -> Vec<u8> {
    let document = format!("<w:document><w:body>{body}</w:body></w:document>");
    zip(&[("word/document.xml", &document), ("word/styles.xml", STYLES)])
}

fn run(format: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(format: &str, runs: &str) -> String {
    format!("<w:p><w:pPr>{format}</w:pPr>{runs}</w:p>")
}

#[test]
fn a_text_file_is_split_at_headings_in_capitals() {
    assert_eq!(
        read("a.txt", TEXT),
        [
            "[] Chào bạn.",
            "[ĐỔI TRẢ] Đổi trong 7 ngày.\nCOD: 30K\nGiữ nguyên tem.",
            "[BẢNG SIZE] Size | Ngực | Eo\nM |  | 66"
        ]
    );
}

#[test]
fn a_passage_names_its_file_without_the_folder() {
    for path in ["tai-lieu/Đổi trả.TXT", r"C:\shop\Đổi trả.TXT"] {
        assert_eq!(read_document(path, b"a").unwrap()[0].document, "Đổi trả.TXT");
    }
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let with_bom = format!("\u{feff}{TEXT}");
    for (how, bytes) in [
        ("BOM", with_bom.clone().into_bytes()),
        ("UTF-16", with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("CRLF", TEXT.replace('\n', "\r\n").into_bytes()),
        ("CR", TEXT.replace('\n', "\r").into_bytes()),
        ("NFD", TEXT.nfd().collect::<String>().into_bytes()),
    ] {
        for name in ["a.txt", "a.md"] {
            assert_eq!(read(name, &bytes), read(name, TEXT), "{name} with {how}");
        }
    }
}

#[test]
fn markdown_keeps_its_outline_lists_tables_and_links_but_not_what_is_hidden() {
    let markdown = "---\nauthor: Lan\n---\n# Quy định\n## Đổi trả\nTrong ~~3~~ **7** ngày.\n\n\
        <!-- giá vốn > 50k -->\n\n1. Nhắn [shop](https://shop.example)\n2. Gửi hàng\n\n\
        ## Size\n| Size | Kg |\n|---|---|\n| M | 50 |\n";
    assert_eq!(
        read("a.md", markdown),
        [
            "[Quy định > Đổi trả] Trong 7 ngày.\n1. Nhắn shop (https://shop.example)\n2. Gửi hàng",
            "[Quy định > Size] Size | Kg\nM | 50"
        ]
    );
}

#[test]
fn a_heading_with_nothing_under_it_is_kept_as_text() {
    assert_eq!(
        read("a.txt", "KHÔNG ĐỔI HÀNG SALE\nGIAO HÀNG\nTrong 2 ngày.\nCẢM ƠN QUÝ KHÁCH"),
        ["[] KHÔNG ĐỔI HÀNG SALE", "[GIAO HÀNG] Trong 2 ngày.\nCẢM ƠN QUÝ KHÁCH"]
    );
}

#[test]
fn a_long_paragraph_is_cut_between_sentences_and_loses_nothing() {
    let text: Vec<_> = (0..100).map(|number| format!("Đây là câu số {number}.")).collect();
    let passages = read_document("a.txt", text.join(" ").as_bytes()).unwrap();
    let texts: Vec<_> = passages.into_iter().map(|passage| passage.text).collect();
    assert!(texts.iter().all(|it| it.ends_with('.') && it.chars().count() <= 700), "{texts:?}");
    assert_eq!(texts.join(" "), text.join(" "));
}

#[test]
fn a_table_stays_whole_or_repeats_its_header() {
    let table = |rows| {
        let rows: String = (0..rows).map(|row| format!("|cỡ {row}|{row} kg|\n")).collect();
        read("a.md", format!("{}\n\n|Size|Nặng|\n|-|-|\n{rows}", "chữ ".repeat(150)))
    };
    let short = table(20);
    assert_eq!((short.len(), short[1].lines().count()), (2, 21));
    let long = &table(100)[1..];
    assert!(long.len() > 1 && long.iter().all(|it| it.starts_with("[] Size | Nặng\n")), "{long:?}");
    assert_eq!(long.iter().map(|it| it.lines().count() - 1).sum::<usize>(), 100);
}

#[test]
fn a_docx_has_headings_by_style_or_in_bold() {
    let body = [
        paragraph(r#"<w:pStyle w:val="u1"/>"#, &run("", "Quy định")),
        paragraph("", &run("<w:b/>", "Đổi trả")),
        paragraph("", &(run("<w:b/>", "Đổ") + &run("", "i &amp; trả trong 7 ng&#224;y"))),
        paragraph(r#"<w:numPr><w:numId w:val="2"/></w:numPr>"#, &run("", "Còn tem")),
    ];
    assert_eq!(
        read("a.docx", docx(&body.concat())),
        ["[Quy định > Đổi trả] Đổi & trả trong 7 ngày\n- Còn tem"]
    );
}

#[test]
fn a_docx_leaves_out_what_is_deleted_or_hidden() {
    let runs = [
        run(r#"<w:vanish w:val="0"/>"#, "Đổi trong "),
        "<w:del><w:r><w:delText>3</w:delText></w:r></w:del>".to_owned(),
        format!("<w:moveFrom>{}</w:moveFrom>", run("", "4")),
        run("<w:strike/>", "5"),
        format!("<w:ins>{}</w:ins>", run("", "7 ngày")),
        run("<w:vanish/>", "giá vốn"),
        run(r#"<w:rStyle w:val="An"/>"#, "giá sỉ"),
    ];
    let hidden = paragraph(r#"<w:pStyle w:val="An"/>"#, &run("", "nội bộ"));
    let deleted_row = format!(
        "<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{}</w:tc></w:tr></w:tbl>",
        paragraph("", &run("", "dòng cũ"))
    );
    let body = paragraph("", &runs.concat()) + &hidden + &deleted_row;
    assert_eq!(read("a.docx", docx(&body)), ["[] Đổi trong 7 ngày"]);
}

#[test]
fn a_docx_table_becomes_rows_with_merged_cells_repeated() {
    let cell = |(format, text)| {
        format!("<w:tc><w:tcPr>{format}</w:tcPr>{}</w:tc>", paragraph("", &run("<w:b/>", text)))
    };
    let row = |cells: &[_]| {
        format!("<w:tr>{}</w:tr>", cells.iter().copied().map(cell).collect::<String>())
    };
    let rows = [
        row(&[("", "Loại"), (r#"<w:gridSpan w:val="2"/>"#, "Cỡ")]),
        row(&[(r#"<w:vMerge w:val="restart"/>"#, "Áo"), ("", "M"), ("", "50")]),
        row(&[("<w:vMerge/>", ""), ("", "L"), ("", "60")]),
    ];
    assert_eq!(
        read("a.docx", docx(&format!("<w:tbl>{}</w:tbl>", rows.concat()))),
        ["[] Loại | Cỡ | Cỡ\nÁo | M | 50\nÁo | L | 60"]
    );
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    let whole = docx(&paragraph("", &run("", "a")));
    let cases: [(&str, &[u8], _); 13] = [
        ("a.txt", b"", DocumentError::Empty),
        ("a.md", b" \n---\n", DocumentError::Empty),
        ("a.docx", &docx("<w:p><w:r><w:drawing/></w:r></w:p>"), DocumentError::Empty),
        ("a.docx", b"%PDF-1.7", DocumentError::Pdf),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", DocumentError::OldWord),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0", DocumentError::NotText),
        ("a.txt", b"\xef\xbb\xbfa\nb\xff", DocumentError::DamagedCharacter { line: 2 }),
        ("a.xlsx", &whole, DocumentError::UnknownFormat),
        ("a.docx", &whole[..whole.len() / 2], DocumentError::BrokenDocx),
        ("a.docx", &zip(&[("xl/workbook.xml", "<a/>")]), DocumentError::BrokenDocx),
        ("a.docx", &zip(&[("word/document.xml", "<w:document><w:p>")]), DocumentError::BrokenDocx),
        ("a.txt", &vec![b'a'; (2 << 20) + 1], DocumentError::TooMuchText),
        ("a.docx", &vec![0; MAX_DOCUMENT_BYTES + 1], DocumentError::TooLarge),
    ];
    for (case, (name, bytes, cause)) in cases.into_iter().enumerate() {
        assert_eq!(read_document(name, bytes), Err(cause), "case {case}");
    }
    assert_eq!(
        DocumentError::Pdf.to_string(),
        "a PDF is not read; open it in Word and save it as .docx"
    );
}

#[test]
fn a_docx_is_not_unpacked_past_the_limit_or_past_the_size_that_it_states() {
    let stating = |size: u32| {
        let mut bytes = docx(&paragraph("", &run("", "a")));
        // The unpacked size in the directory's entry for the first part.
        let at = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 24;
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
        read_document("a.docx", &bytes)
    };
    assert_eq!(stating(1 << 30), Err(DocumentError::TooMuchText));
    assert_eq!(stating(10), Err(DocumentError::BrokenDocx));
}
