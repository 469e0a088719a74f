//! `shopbot products check`.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};

use super::table_check;
use crate::{
    catalogue::{Product, Stock, Variant},
    config::{Env, Profile},
    products::{
        Source,
        from_table::{self, Hints, Import, Preview},
    },
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what is understood of the products: columns, a few products, and what is left out
    Check {
        /// A CSV, TSV or xlsx file; by default, the source that the shop file names
        file: Option<PathBuf>,
    },
}

pub async fn run(Command::Check { file }: Command) -> anyhow::Result<()> {
    let env = Env::load()?;
    let profile = table_check::profile(&env, file.is_some()).await?;
    let import = match file {
        Some(file) => from_table::read(&file, &Hints::of(&profile), None)?.0,
        None => read_source(&profile, &env).await?,
    };
    table_check::print(&describe(&Preview::of(&import), &profile))
}

/// A source that is not a table has an empty report.
async fn read_source(profile: &Profile, env: &Env) -> anyhow::Result<Import> {
    let Some(config) = &profile.products else {
        let products: Vec<_> =
            profile.catalogue.menu().iter().map(|it| Product::clone(it)).collect();
        ensure!(
            !products.is_empty(),
            "the shop file has no [products] or [menu]; add one, or name a FILE to check"
        );
        return Ok(Import { products, report: Default::default() });
    };
    let read = async { Source::new(config, profile, env)?.read().await };
    let read = read.await.map_err(|reason| anyhow!("{reason}"))?;
    Ok(Import { products: read.products, report: read.report.unwrap_or_default() })
}

fn describe(preview: &Preview, profile: &Profile) -> Vec<String> {
    let Preview { report, products, variants, sold_out, unpriced, .. } = preview;
    let is_table = report.columns.used().next().is_some();
    let mut lines = Vec::new();
    if is_table {
        lines.extend(table_check::columns(&report.columns));
        lines.push(String::new());
    }
    let noun = if *variants == 1 { "variant" } else { "variants" };
    lines.push(format!(
        "Products: {products}, with {variants} {noun}, of which {sold_out} sold out"
    ));
    for (product, others) in &preview.samples {
        lines.push(format!("  {}", product_line(product)));
        lines.extend(
            product.variants.iter().map(|variant| format!("    {}", variant_line(variant))),
        );
        lines.extend((*others > 0).then(|| format!("    and {others} more")));
    }
    lines.push(format!("Prices left to staff: {unpriced}"));
    lines.extend(preview.unpriced_names.iter().map(|name| format!("  {name}")));
    if let Some(time) = report.prices_change_at {
        lines.push(format!("A sale starts or ends at {}.", profile.local_time(time)));
    }
    if is_table {
        lines.push(format!(
            "Rows left out: {} inactive, {} picture-only, {} headings and notes",
            report.inactive, report.picture_only, report.headings
        ));
        lines.extend(table_check::remarks("Rows skipped", &report.skipped));
        lines.extend(table_check::remarks("Cells not read", &report.unread));
        lines.extend(table_check::remarks("Duplicates", &report.duplicates));
    }
    lines
}

fn product_line(product: &Product) -> String {
    let listed = |title, names: &[String]| {
        (!names.is_empty()).then(|| format!("{title}: {}", names.join(", ")))
    };
    table_check::on_one_line([
        Some(product.name.clone()),
        product.code.clone(),
        product.category.clone(),
        listed("also", &product.also),
        listed("options", &product.options),
        product.picture.as_ref().map(|_| "has a picture".to_owned()),
        product.description.clone(),
    ])
}

fn variant_line(variant: &Variant) -> String {
    table_check::on_one_line([
        Some(variant.name.clone()).filter(|name| !name.is_empty()),
        variant.code.clone(),
        Some(variant.price.map_or("ask staff".to_owned(), |price| price.to_string())),
        match variant.stock {
            Stock::Uncounted => None,
            Stock::Out | Stock::Unreadable | Stock::Counted(0) => Some("sold out".to_owned()),
            Stock::Counted(count) => Some(format!("{count} in stock")),
        },
    ])
}
