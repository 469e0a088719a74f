//! The preview of a products file.

use std::collections::{HashMap, HashSet};

use actix_web::web::ReqData;
use askama::Template;
use jiff::Timestamp;

use super::{Frame, PageResult, SentFile, Viewer, may_upload, path, refuse, render};
use crate::{
    catalogue::{Product, Stock},
    products::{
        from_table::{Cause, Column, Field, Flaw, Preview},
        upload,
    },
    store::{Store, StoreError, Upload, UploadKind},
    table::Remarks,
    web::CurrentShop,
};

const KIND: UploadKind = UploadKind::Products;

#[derive(Template)]
#[template(path = "console/upload/products.html")]
struct PreviewPage {
    page: Frame,
    path: &'static str,
    upload: Upload,
    preview: Preview,
    /// How many of the imported products that are on sale now the file lacks.
    dropped: usize,
    /// How many variants it has more of than are left now.
    restocked: usize,
}

impl PreviewPage {
    fn remarks(&self) -> impl Iterator<Item = (&str, &Remarks<Cause>)> {
        let (page, report) = (&self.page, &self.preview.report);
        let duplicates = (page.t("Dòng trùng", "Duplicates"), &report.duplicates);
        super::remarks(page, &report.skipped, &report.unread).into_iter().chain([duplicates])
    }

    /// Those that are not zero.
    fn counts(&self) -> impl Iterator<Item = (&str, String)> {
        let Self { page, preview, .. } = self;
        let counts = [
            (page.t("Phân loại", "Variants"), preview.variants),
            (page.t("Hết hàng", "Sold out"), preview.sold_out),
            (page.t("Dòng ẩn hoặc ngừng bán", "Inactive rows"), preview.report.inactive),
            (page.t("Dòng chỉ có ảnh", "Picture-only rows"), preview.report.picture_only),
            (
                page.t("Dòng tiêu đề nhóm hoặc ghi chú", "Headings and notes"),
                preview.report.headings,
            ),
        ];
        let counts = counts.into_iter().filter(|(_, count)| *count > 0);
        counts.map(|(title, count)| (title, page.number(count as u64)))
    }
}

pub async fn preview(shop: CurrentShop, page: Frame, file: ReqData<SentFile>) -> PageResult {
    may_upload(KIND, &page)?;
    let (SentFile { name, bytes }, at) = (file.into_inner(), Timestamp::now());
    let import = match upload::read(bytes, &page.profile).await {
        Ok(import) => import,
        Err(flaw) => return refuse(KIND, &shop, flaw_words(&page, &flaw), page).await,
    };
    let upload = Upload::new(name, import.products.len(), at);
    shop.store.stage_upload(KIND, &upload, upload::lines(&import.products)).await?;
    let ids: HashSet<_> = import.products.iter().map(|product| &product.id).collect();
    let dropped =
        page.profile.catalogue.imports().iter().filter(|it| !ids.contains(&it.id)).count();
    let restocked = restocked(&import.products, &shop.store).await?;
    let preview = Preview::of(&import);
    render(&PreviewPage { page, path: path(KIND), upload, preview, dropped, restocked })
}

async fn restocked(products: &[Product], store: &Store) -> Result<usize, StoreError> {
    let variants = products.iter().flat_map(|product| &product.variants);
    let counts: HashMap<_, _> =
        variants.filter_map(|it| Some((it.stock_id(), it.stock.count()?))).collect();
    let left = store.stock(&Vec::from_iter(counts.keys().copied())).await?;
    Ok(left.iter().filter(|&(id, &left)| left < counts[id].into()).count())
}

fn flaw_words(viewer: &Viewer, flaw: &Flaw) -> String {
    let name = |column: &Column| column.header_or(field_words(viewer, &column.field));
    flaw.locate(viewer.language, flaw.cause.words(viewer.language, &name))
}

fn field_words(viewer: &Viewer, field: &Field) -> &'static str {
    let (vi, en) = match field {
        Field::Name => ("Tên", "Name"),
        Field::Also => ("Tên khác", "Other names"),
        Field::Code => ("Mã hàng", "Code"),
        Field::Handle => ("Đường dẫn", "Handle"),
        Field::Parent => ("Mã liên quan", "Parent"),
        Field::BaseCode => ("Mã đơn vị cơ bản", "Base unit's code"),
        Field::RowId => ("Số hiệu dòng", "Row's id"),
        Field::Kind => ("Loại hàng", "Kind"),
        Field::Category => ("Nhóm", "Category"),
        Field::Description => ("Mô tả", "Description"),
        Field::Picture => ("Ảnh", "Picture"),
        Field::VariantPicture => ("Ảnh phân loại", "Variant's picture"),
        Field::Options => ("Nhóm tùy chọn", "Option groups"),
        Field::Variant => ("Phân loại", "Variant"),
        Field::Attributes => ("Thuộc tính", "Attributes"),
        Field::Colour => ("Màu", "Colour"),
        Field::Size => ("Cỡ", "Size"),
        Field::Unit => ("Đơn vị", "Unit"),
        Field::Price => ("Giá", "Price"),
        Field::SizePrice => ("Giá theo cỡ", "Size's price"),
        Field::SalePrice => ("Giá khuyến mãi", "Sale price"),
        Field::SaleFrom => ("Giảm giá từ", "Sale starts"),
        Field::SaleUntil => ("Giảm giá đến", "Sale ends"),
        Field::Currency => ("Tiền tệ", "Currency"),
        Field::Stock => ("Tồn kho", "Stock"),
        Field::InStock => ("Còn hàng", "In stock"),
        Field::Tracked => ("Quản lý kho", "Stock is counted"),
        Field::Active => ("Đang bán", "For sale"),
    };
    viewer.t(vi, en)
}
