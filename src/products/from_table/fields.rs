//! What a column can hold, and the headers that it usually goes by. No other column is ever read.

use strum::{EnumCount, EnumString, VariantArray};

use crate::table::ColumnKind;

/// These names are the keys of `[products.columns]`.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, EnumCount, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Name,
    /// Other names that customers use.
    Also,
    /// A SKU.
    Code,
    /// What all rows of one product share, such as its address in a web shop.
    Handle,
    /// The code of the row that this one is a variant of.
    Parent,
    /// The code of the row that sells the same thing in its smallest unit.
    BaseCode,
    /// WooCommerce's or Haravan's own number for the row.
    RowId,
    /// WooCommerce's type of product, or KiotViet's.
    Kind,
    Category,
    Description,
    Picture,
    VariantPicture,
    /// The names of option groups that the shop file defines.
    Options,
    /// A variant's name, or one of its values.
    Variant,
    /// Values with their names, as in `SIZE:M|MÀU:Đen`.
    Attributes,
    Colour,
    Size,
    Unit,
    Price,
    /// The price of the size that its header names, as in `Giá L`.
    SizePrice,
    SalePrice,
    SaleFrom,
    SaleUntil,
    Currency,
    /// A count, or words such as `hết`.
    Stock,
    /// Yes or no.
    InStock,
    /// Whether the source counts the stock.
    Tracked,
    /// Whether it is for sale.
    Active,
}

impl Field {
    /// Folded headers, the likeliest first. The field's own name comes before them all.
    pub fn headers(self) -> impl Iterator<Item = &'static str> {
        let headers = match self {
            Self::Name => {
                "ten hang, ten hang hoa, ten san pham, ten sp, ten mon, ten mon an, ten do uong, \
                 ten mat hang, ten dich vu, ten, product name, item name, title, san pham, mon, \
                 mon an, do uong, thuc uong, mat hang, hang hoa, dich vu, product, item"
            }
            Self::Also => "ten khac, ten goi khac, ten thuong goi, viet tat, other names, aliases",
            Self::Code => {
                "variant sku, sku, ma sku, ma phien ban san pham, ma hang, ma hang hoa, ma san pham, \
                 ma sp, ma mon, ma, product code, item code, id"
            }
            Self::Handle => "url handle, duong dan alias, alias, item group id",
            Self::Parent => "ma hh lien quan, ma hang lien quan, ma cha, san pham cha, parent sku",
            Self::BaseCode => "ma dvt co ban",
            Self::Category => {
                "nhom hang 3 cap, nhom hang, danh muc, danh muc san pham, nhom san pham, nhom mon, \
                 nhom, loai san pham, categories, product type, type, loai hang, loai mon, loai, \
                 product category"
            }
            Self::Description => {
                "mo ta ngan, short description, trich dan, mo ta, mo ta san pham, body html"
            }
            Self::Picture => {
                "hinh anh url1 url2, hinh anh, anh dai dien, link hinh, link anh, anh, hinh, \
                 image src, product image url, images, image, image link, image url, photo"
            }
            Self::VariantPicture => "anh phien ban, anh bien the, variant image, variant image url",
            Self::Options => "nhom tuy chon, option groups",
            Self::Variant => {
                "phan loai, phan loai hang, phien ban, ten phien ban, ten phien ban san pham, \
                 bien the, variation, variant name"
            }
            Self::Attributes => "thuoc tinh",
            Self::Colour => "mau, mau sac, color",
            Self::Size => "sizes, kich co, co, kich thuoc, dung tich",
            Self::Unit => "dvt, don vi tinh, don vi",
            Self::Price => {
                "gia ban, gia ban le, pl gia ban le, gia le, variant price, regular price, \
                 gia ban thuong, gia thong thuong, gia, don gia, gia tien, gia san pham, \
                 gia niem yet, selling price, retail price, unit price"
            }
            Self::SalePrice => "gia khuyen mai, gia km, gia sale, gia uu dai",
            Self::SaleFrom => {
                "date sale price starts, ngay bat dau giam gia, ngay bat dau khuyen mai, \
                 sale price effective date"
            }
            Self::SaleUntil => {
                "date sale price ends, ngay ket thuc giam gia, ngay ket thuc khuyen mai"
            }
            Self::Currency => "tien te, don vi tien te",
            Self::Stock => {
                "ton kho, tong ton kho, so luong ton kho, so luong ton, sl ton, ton, variant inventory qty, \
                 inventory quantity, inventory, con lai, so luong, sl, quantity, qty"
            }
            Self::InStock => "con hang, con het, tinh trang kho, tinh trang hang, availability",
            Self::Tracked => {
                "variant inventory tracker, inventory tracker, quan ly ton kho, quan ly kho"
            }
            Self::Active => {
                "dang kinh doanh, duoc ban truc tiep, hien thi, dang ban, da dang, da xuat ban, \
                 published, published on online store, status, trang thai, tinh trang"
            }
            Self::RowId | Self::Kind | Self::SizePrice => "",
        };
        headers.split(", ").filter(|header| !header.is_empty())
    }

    /// Whether it takes every column that fits, and not only the likeliest.
    pub fn takes_every_column(self) -> bool {
        matches!(self, Self::Active | Self::Description | Self::Picture | Self::SizePrice)
    }

    pub fn is_a_price(self) -> bool {
        matches!(self, Self::Price | Self::SizePrice | Self::SalePrice)
    }

    pub fn kind(self) -> ColumnKind {
        match self {
            _ if self.is_a_price() => ColumnKind::Amount,
            Self::Code | Self::Parent | Self::BaseCode => ColumnKind::Code,
            _ => ColumnKind::Plain,
        }
    }
}
