//! The preview of a products file.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use actix_web::web::ReqData;
use askama::Template;
use jiff::Timestamp;

use super::{Frame, PageResult, SentFile, Viewer, may_upload, path, refuse, render};
use crate::{
    blocking,
    catalogue::{Product, Stock},
    domain::ProductId,
    products::{
        from_table::{Cause, Column, Field, Flaw, Import, Preview},
        upload,
    },
    store::{Store, StoreError, Upload, UploadKind},
    table::Remarks,
    web::CurrentShop,
};

const KIND: UploadKind = UploadKind::Products;
/// How many counts are compared at a time, so that other requests get the thread in between.
const STOCK_BATCH_SIZE: usize = 1000;

#[derive(Template)]
#[template(path = "console/upload/products.html")]
struct PreviewPage {
    page: Frame,
    path: &'static str,
    upload: Upload,
    preview: Preview,
    /// How many of the imported products that are on sale now the file lacks.
    dropped: usize,
    /// How many variants have a higher count in the file than is left now.
    restocked: usize,
}

impl PreviewPage {
    fn remarks(&self) -> impl Iterator<Item = (&str, &Remarks<Cause>)> {
        let (page, report) = (&self.page, &self.preview.report);
        let duplicates = (page.t("Dòng trùng", "Duplicates"), &report.duplicates);
        super::remarks(page, &report.skipped, &report.unread).into_iter().chain([duplicates])
    }

    /// The file's figures under their titles, leaving out any that is zero.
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
    let (SentFile { name, bytes, .. }, at) = (file.into_inner(), Timestamp::now());
    let import = match upload::read(bytes, &page.profile).await {
        Ok(import) => import,
        Err(flaw) => return refuse(KIND, &shop, flaw_words(&page, &flaw), page).await,
    };
    let upload = Upload::new(name, import.products.len(), at);
    shop.store.stage_upload(KIND, &upload, upload::lines(&import.products)).await?;
    let profile = page.profile.clone();
    let Summary { preview, dropped, counts } =
        blocking::run(move || Summary::of(import, profile.catalogue.imports())).await;
    let restocked = count_restocked(&counts, &shop.store).await?;
    render(&PreviewPage { page, path: path(KIND), upload, preview, dropped, restocked })
}

/// What the preview needs from a file, which may have 200,000 variants.
struct Summary {
    preview: Preview,
    dropped: usize,
    /// The file's stock counts. Variants that share a count have one entry.
    counts: Vec<(ProductId, u32)>,
}

impl Summary {
    /// Call it off the server's thread. It consumes `import`, since freeing that many products is slow too.
    fn of(import: Import, on_sale: &[Arc<Product>]) -> Self {
        let ids: HashSet<_> = import.products.iter().map(|product| &product.id).collect();
        let variants = import.products.iter().flat_map(|product| &product.variants);
        let counts: HashMap<_, _> =
            variants.filter_map(|it| Some((it.stock_id().clone(), it.stock.count()?))).collect();
        Self {
            preview: Preview::of(&import),
            dropped: on_sale.iter().filter(|product| !ids.contains(&product.id)).count(),
            counts: counts.into_iter().collect(),
        }
    }
}

/// How many of `counts` are higher than the stock that is left now.
async fn count_restocked(counts: &[(ProductId, u32)], store: &Store) -> Result<usize, StoreError> {
    let mut restocked = 0;
    for batch in counts.chunks(STOCK_BATCH_SIZE) {
        let left = store.stock(&Vec::from_iter(batch.iter().map(|(id, _)| id))).await?;
        let rises = |id, count: u32| left.get(id).is_some_and(|&left| left < i64::from(count));
        restocked += batch.iter().filter(|(id, count)| rises(id, *count)).count();
    }
    Ok(restocked)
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
