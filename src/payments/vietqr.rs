//! VietQR, the code that Vietnamese bank apps scan to fill in a transfer.

use crc::{CRC_16_IBM_3740, Crc};
use qrcodegen::{QrCode, QrCodeEcc};

use crate::{config::BankAccount, domain::Dong};

const PIXELS_PER_MODULE: i32 = 12;
/// The white margin that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

/// The text of the code for one transfer. `memo` is at most 25 capitals, digits and spaces.
pub fn payload(account: &BankAccount, amount: Dong, memo: &str) -> String {
    let beneficiary = field(0, &account.bank.bin) + &field(1, account.account.as_str());
    let napas = field(0, "A000000727") + &field(1, &beneficiary) + &field(2, "QRIBFTTA");
    let fields = [
        field(0, "01"),
        field(1, "12"), // for one payment
        field(38, &napas),
        field(53, "704"), // đồng
        field(54, &amount.0.to_string()),
        field(58, "VN"),
        field(62, &field(8, memo)),
        "6304".to_owned(), // the checksum's own tag and length
    ]
    .concat();
    format!("{fields}{:04X}", Crc::<u16>::new(&CRC_16_IBM_3740).checksum(fields.as_bytes()))
}

pub fn png(payload: &str) -> Vec<u8> {
    let code = QrCode::encode_text(payload, QrCodeEcc::Medium).expect("a payload is short");
    let side = (code.size() + 2 * QUIET_ZONE) * PIXELS_PER_MODULE;
    let module = |pixel: i32| pixel / PIXELS_PER_MODULE - QUIET_ZONE;
    let shade = |x, y| if code.get_module(module(x), module(y)) { 0 } else { u8::MAX };
    let pixels: Vec<u8> = (0..side).flat_map(|y| (0..side).map(move |x| shade(x, y))).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("writing to memory does not fail");
    file
}

fn field(tag: u8, value: &str) -> String {
    format!("{tag:02}{:02}{value}", value.len())
}
