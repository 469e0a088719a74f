//! What a column can hold, and the headers that it goes by.

use strum::{EnumCount, EnumString, VariantArray};

use crate::table::ColumnKind;

/// In the order in which they claim columns. These names are the keys of `[orders.columns]`.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, EnumCount, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    OrderId,
    /// A second number that finds the same order.
    OtherId,
    Phone,
    /// The only field that takes every column that fits.
    OtherPhone,
    Items,
    /// An item's size, colour or the like.
    Variant,
    Quantity,
    Status,
    DeliveryStatus,
    /// Whether the shop has sent the order off, where `delivery_status` is the courier's word.
    Fulfillment,
    Cancelled,
    /// The payment's status.
    Payment,
    PlacedAt,
    /// The time of day, where `placed_at` holds only the date.
    Time,
    Total,
    /// One row's amount, which is the total only of an order with one row.
    LineTotal,
    /// The amount that has been paid.
    Paid,
    /// The amount that the courier will collect.
    Cod,
    Currency,
    ChatId,
    Courier,
    TrackingCode,
    Eta,
    /// Never kept. It tells a new order without a number from a further item of the last.
    Customer,
}

impl Field {
    /// Folded headers, the likeliest first. The field's own name comes before them all.
    pub fn headers(self) -> impl Iterator<Item = &'static str> {
        let headers = match self {
            Self::OrderId => {
                "ma hoa don, ma don hang, ma don, ma dh, so don hang, so don, so hoa don, ma hd, \
                 order number, order no, order code, invoice number, invoice no, ma dat hang, \
                 ma don hang day du, order, ma, code, id"
            }
            Self::OtherId => "ma dat hang, ma don hang day du, ma don hang, ma don, order number",
            Self::Phone | Self::OtherPhone => {
                "phone, so dien thoai, dien thoai, sdt, so dt, dt, sdt khach, sdt khach hang, \
                 so dien thoai khach, so dien thoai khach hang, dien thoai khach hang, sdt kh, \
                 phone number, phone no, customer phone, mobile, mobile number, tel, telephone, \
                 dien thoai nguoi nhan, so dien thoai nguoi nhan, sdt nguoi nhan, \
                 so dien thoai giao hang, so dien thoai thanh toan, shipping phone, billing phone, \
                 recipient phone, buyer phone, phone billing, billing phone number, \
                 billing address phone, phone shipping, shipping phone number, shipping address phone"
            }
            Self::Items => {
                "ten hang, ten san pham, lineitem name, san pham, ten mon, mon, mon an, mon dat, \
                 do uong, mat hang, hang hoa, ten hang hoa, ten sp, item, item name, product name, \
                 product, products, line item name, order item name"
            }
            Self::Variant => {
                "ten phan loai hang, phan loai hang, variation, variation name, product variation, \
                 ten phien ban, phien ban, mau ma, size, kich co"
            }
            Self::Quantity => {
                "so luong, so luong san pham, lineitem quantity, sl, qty, quantity refund, item quantity"
            }
            Self::Status => {
                "trang thai, trang thai don hang, trang thai don, tinh trang, tinh trang don hang, \
                 tinh trang don, order status"
            }
            Self::DeliveryStatus => {
                "trang thai giao hang, trang thai van chuyen, tinh trang giao hang, order substatus, \
                 shipping status, fulfillment status, fulfilment status"
            }
            Self::Fulfillment => "tinh trang giao hang, fulfillment status, fulfilment status",
            Self::Cancelled => "trang thai huy, cancelled at, canceled at, canceled, da huy",
            Self::Payment => {
                "financial status, payment status, trang thai thanh toan, tinh trang thanh toan, \
                 tt thanh toan, thanh toan"
            }
            Self::PlacedAt => {
                "ngay dat hang, ngay dat, thoi gian dat hang, thoi gian dat, ngay gio, ngay gio dat, \
                 created at, order date, ordered at, date time, ngay, date, thoi gian, ngay tao don, \
                 thoi gian tao don, ngay tao, thoi gian tao, ngay ban, ngay mua, created time, \
                 create time, date created, order creation date, order time, time"
            }
            Self::Time => "gio, gio dat, gio dat hang, thoi gian, order time",
            Self::Total => {
                "khach can tra, tong cong, tong thanh toan, tong tien, tong, tong so tien, \
                 order total, grand total, total amount, total price, order total amount, order amount, \
                 tong gia tri don hang, tong so tien nguoi mua thanh toan, khach phai tra"
            }
            Self::LineTotal => "thanh tien, so tien, amount",
            Self::Paid => {
                "khach da tra, da thanh toan, khach da thanh toan, so tien da thanh toan, \
                 so tien da tra, amount paid, paid amount, total paid, da coc"
            }
            Self::Cod => {
                "con can thu cod, con can thu, tien thu ho, thu ho, thu ho cod, tien thu ho cod, \
                 tien cod, so tien thu ho, cod amount"
            }
            Self::Currency => "tien te, don vi tien te, order currency, currency code",
            Self::ChatId => "",
            Self::Courier => {
                "doi tac giao hang, don vi van chuyen, nha van chuyen, hang van chuyen, dvvc, carrier, \
                 shipping provider name, shipping provider"
            }
            Self::TrackingCode => {
                "ma van don, so van don, van don, mvd, ma vd, ma van chuyen, tracking number, \
                 tracking id, tracking no, tracking, waybill"
            }
            Self::Eta => "du kien giao, ngay giao du kien, giao du kien, expected delivery",
            Self::Customer => {
                "ten khach hang, ten khach, khach hang, khach, ho ten, ho va ten, ten, nguoi nhan, \
                 ten kh, kh, nguoi dat, nguoi mua, ten nguoi nhan, customer name, name"
            }
        };
        headers.split(", ").filter(|header| !header.is_empty())
    }

    pub fn kind(self) -> ColumnKind {
        use Field::*;
        match self {
            Total | LineTotal | Paid | Cod => ColumnKind::Amount,
            OrderId | OtherId | Phone | OtherPhone | ChatId | TrackingCode => ColumnKind::Code,
            _ => ColumnKind::Plain,
        }
    }

    /// Whether it marks a row as an order. An item's row may repeat the payment or have a parcel of its own.
    pub fn is_of_the_order(self) -> bool {
        use Field::*;
        !matches!(
            self,
            Items | Variant | Quantity | LineTotal | Currency | Payment | Paid | Cod | TrackingCode
        )
    }

    /// Whether it is left out when two columns have its header. For another field, the file is refused.
    pub fn is_dropped_if_repeated(self) -> bool {
        use Field::*;
        matches!(self, Variant | Fulfillment | Payment | Paid | Cod | TrackingCode)
    }
}
