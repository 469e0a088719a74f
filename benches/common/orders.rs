//! Orders files of any length, with Vietnamese headers and day-first dates, which cost the most to read.

use rust_xlsxwriter::Workbook;

const HEADER: [&str; 7] =
    ["Mã đơn", "SĐT", "Tên khách", "Món", "Trạng thái", "Ngày đặt", "Tổng tiền"];
const ITEMS: [&str; 3] = ["cà phê sữa; bánh mì trứng", "bạc xỉu", "trà đào; bánh bao; nước suối"];
const STATUSES: [&str; 4] = ["đang pha", "đang giao", "đã giao", "đã hủy"];

pub fn csv(orders: usize) -> Vec<u8> {
    rows(orders).flat_map(|row| (row.join(",") + "\r\n").into_bytes()).collect()
}

pub fn xlsx(orders: usize) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, rows(orders)).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn rows(orders: usize) -> impl Iterator<Item = [String; 7]> {
    let order = |n: usize| {
        [
            format!("DH{n:07}"),
            format!("09{:08}", n / 3),
            format!("Khách {}", n / 3),
            ITEMS[n % ITEMS.len()].to_owned(),
            STATUSES[n % STATUSES.len()].to_owned(),
            format!("{:02}/{:02}/2026 {:02}:{:02}", 1 + n % 28, 1 + n % 11, n % 24, n % 60),
            format!("{}.000", 20 + n % 300),
        ]
    };
    [HEADER.map(str::to_owned)].into_iter().chain((0..orders).map(order))
}
