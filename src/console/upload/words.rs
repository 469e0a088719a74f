//! What the upload's pages say differently of orders and of products.

use super::Viewer;
use crate::store::UploadKind;

pub struct Words {
    pub title: &'static str,
    pub sources: &'static str,
    pub not_kept: &'static str,
    pub newer_is_used: &'static str,
    pub not_accepted: &'static str,
    /// Stands before the number of an upload's lines.
    pub count: &'static str,
    pub saved: &'static str,
}

impl Words {
    pub fn of(kind: UploadKind, viewer: &Viewer) -> Self {
        let t = |vi, en| viewer.t(vi, en);
        match kind {
            UploadKind::Orders => Self {
                title: t("Tải đơn hàng lên", "Upload orders"),
                sources: t(
                    "Tệp xuất từ KiotViet, Haravan, Pancake, Shopify, WooCommerce, hoặc bảng bạn tự gõ.",
                    "An export from KiotViet, Haravan, Pancake, Shopify or WooCommerce, or a sheet that you typed.",
                ),
                not_kept: t(
                    "Tên, địa chỉ và ghi chú không được lưu.",
                    "Names, addresses and notes are not kept.",
                ),
                newer_is_used: t(
                    "Giữa tệp tải lên và tệp đơn hàng trên máy chủ, bot dùng tệp mới hơn.",
                    "Of an upload and the orders file on the server, the bot uses the newer.",
                ),
                not_accepted: t(
                    "Bot đọc đơn thẳng từ hệ thống của cửa hàng, nên không nhận tệp tải lên.",
                    "The bot reads orders straight from the shop's own system, so it takes no upload.",
                ),
                count: t("Số đơn", "Orders"),
                saved: t("Đã lưu các đơn hàng.", "The orders are saved."),
            },
            UploadKind::Products => Self {
                title: t("Tải sản phẩm lên", "Upload products"),
                sources: t(
                    "Tệp xuất từ KiotViet, Sapo, Haravan, Shopify, WooCommerce, hoặc bảng bạn tự gõ có cột Tên và Giá.",
                    "An export from KiotViet, Sapo, Haravan, Shopify or WooCommerce, or a sheet that you typed, with Name and Price.",
                ),
                not_kept: t("Giá vốn không được lưu.", "Cost prices are not kept."),
                newer_is_used: t(
                    "Giữa tệp tải lên và tệp sản phẩm trên máy chủ, bot dùng tệp mới hơn.",
                    "Of an upload and the products file on the server, the bot uses the newer.",
                ),
                not_accepted: t(
                    "Bot đọc sản phẩm thẳng từ Google Sheet hoặc KiotViet, nên không nhận tệp tải lên.",
                    "The bot reads products straight from a Google Sheet or KiotViet, so it takes no upload.",
                ),
                count: t("Số sản phẩm", "Products"),
                saved: t("Đã lưu các sản phẩm.", "The products are saved."),
            },
        }
    }
}
