//! A menu that the model read, as one form for the owner to correct. Saving it is one edit, which can be undone.

use actix_web::web::Form;
use askama::Template;
use toml::Value;

use super::{
    PRODUCTS,
    entry::{NamedEntry, done, entries},
    fields::{FieldGroup, is_same_name},
    menu_item::MenuItem,
    options::{group_of, read_choices},
    reading::Draft,
};
use crate::{
    config::{Edit, OptionsEntry, Profile, written::inline},
    console::{Frame, PageResult, frame::render_with_status, render, shop::form::ShopForm},
    crypto::sha256,
    domain::Dong,
    model::{MenuTranscript, PriceTranscript},
    web::CurrentShop,
};

const MENU: &str = "menu";
const OPTIONS: &str = "options";

#[derive(Template)]
#[template(path = "console/shop/catalogue/draft.html")]
struct DraftPage {
    page: Frame,
    form: ShopForm,
    products: Vec<DraftEntry>,
    groups: Vec<DraftEntry>,
}

/// One product or option group of the draft.
struct DraftEntry {
    /// The profile's table that it goes in.
    table: &'static str,
    place: FieldGroup,
    name: String,
    /// The entry that has its name now.
    replaces: Option<NamedEntry>,
}

impl DraftEntry {
    fn all(table: &'static str, form: &ShopForm, profile: &Profile) -> Vec<Self> {
        let part = |number| {
            let place = FieldGroup::default().inner(table).inner(number);
            let name = form.line(&place.field("name")).unwrap_or_default();
            let replaces = entries(profile, table).find(|(other, _)| is_same_name(other, &name));
            let replaces =
                replaces.map(|(name, it)| NamedEntry { name: name.clone(), value: it.clone() });
            let name = replaces.as_ref().map_or(name, |old| old.name.clone());
            Self { table, place, name, replaces }
        };
        (0..form.rows(&format!("name.{table}"))).map(part).collect()
    }

    /// A short hash of the entry that it replaces, by which a save checks that the owner was shown that entry.
    fn fingerprint(&self) -> String {
        let of = |old: &NamedEntry| sha256(&[old.name.as_bytes(), inline(&old.value).as_bytes()]);
        self.replaces.as_ref().map(|old| hex::encode(&of(old)[..6])).unwrap_or_default()
    }

    /// The prices that it replaces.
    fn old_prices(&self) -> Option<String> {
        let old = self.replaces.as_ref()?;
        let prices: Vec<_> = match self.table {
            MENU => (MenuItem::of(old).variants.into_iter())
                .map(|(name, variant)| (name, variant.price.unwrap_or_default()))
                .collect(),
            _ => group_of(old).choices.into_iter().collect(),
        };
        let words = prices.iter().map(|(name, price)| format!("{name} {}", price.0));
        Some(Vec::from_iter(words).join(" · "))
    }

    fn is_kept(&self, form: &ShopForm) -> bool {
        form.is_ticked(self.place.field("keep"))
    }

    fn takes(&self, group: &Self, form: &ShopForm) -> bool {
        form.is_ticked(self.place.field(&group.place.field("takes")))
    }

    fn edit(&self, after: Option<Value>) -> Edit {
        let before = self.replaces.as_ref().map(|old| old.value.clone());
        Edit::new(&[self.table, &self.name], before, after)
    }
}

impl Draft for MenuTranscript {
    const LIST: &str = PRODUCTS;

    fn render(self, page: Frame) -> PageResult {
        let mut form = ShopForm::default();
        let place = |table: &str, number: usize| FieldGroup::default().inner(table).inner(number);
        for (number, group) in self.option_groups.iter().enumerate() {
            fill(&mut form, &place(OPTIONS, number), &group.name, &group.choices);
        }
        for (number, product) in self.products.iter().enumerate() {
            let at = place(MENU, number);
            fill(&mut form, &at, &product.name, &product.sizes);
            for (number, group) in self.option_groups.iter().enumerate() {
                if product.options.iter().any(|name| is_same_name(name, &group.name)) {
                    form.set(&at.field(&place(OPTIONS, number).field("takes")), "on");
                }
            }
        }
        let mut draft = DraftPage::new(page, form);
        // Marks what the model could not read.
        draft.edits();
        render(&draft)
    }
}

fn fill(form: &mut ShopForm, place: &FieldGroup, name: &str, prices: &[PriceTranscript]) {
    form.set(&place.field("keep"), "on");
    form.set(&place.field("name"), name);
    for (number, PriceTranscript { name, price }) in prices.iter().enumerate() {
        let row = place.inner(number);
        form.set(&row.field("label"), name);
        match *price {
            // Without its unit, so that it is questioned as if she had typed it.
            Some(small @ 1..1000) => form.set(&row.field("price"), small),
            Some(amount) => form.set(&row.field("price"), Dong(amount)),
            None => {}
        }
    }
}

impl DraftPage {
    fn new(page: Frame, form: ShopForm) -> Self {
        let [products, groups] =
            [MENU, OPTIONS].map(|it| DraftEntry::all(it, &form, &page.profile));
        Self { page, form, products, groups }
    }

    /// The edits for the entries that are ticked. Any mistakes are noted in the form.
    fn edits(&mut self) -> Vec<Edit> {
        let Self { page, form, products, groups } = self;
        let mut edits = Vec::new();
        for group in kept(groups, form) {
            let old = group.replaces.as_ref().map(group_of).unwrap_or_default();
            let entry = OptionsEntry { choices: read_choices(form, &group.place), ..old };
            edits.push(group.edit(Value::try_from(entry).ok()));
        }
        for product in kept(products, form) {
            // What a menu does not show, such as the stock and the picture, stays.
            let mut item = product.replaces.as_ref().map(MenuItem::of).unwrap_or_default();
            item.read_variants(form, &product.place);
            for group in groups.iter().filter(|group| product.takes(group, form)) {
                let exists = group.is_kept(form) || group.replaces.is_some();
                if exists && !item.entry.options.contains(&group.name) {
                    item.entry.options.push(group.name.clone());
                }
            }
            edits.push(product.edit(item.into_value(&product.name, &page.profile.catalogue)));
        }
        edits
    }

    /// Refuses each entry that would replace something other than what the owner was shown.
    fn check_replacements(&mut self) {
        for part in self.products.iter().chain(&self.groups) {
            let shown = self.form.get(part.place.field("replaces"));
            if part.is_kept(&self.form) && part.replaces.is_some() && shown != part.fingerprint() {
                let words = (
                    "Tên này đã có. Hãy xem giá sẽ bị thay, rồi lưu lần nữa.",
                    "This name is in use. See which prices it replaces, then save again.",
                );
                self.form.refuse(&part.place.field("name"), words);
            }
        }
    }
}

/// The parts that are ticked, with their names checked.
fn kept<'a>(parts: &'a [DraftEntry], form: &mut ShopForm) -> Vec<&'a DraftEntry> {
    let kept = Vec::from_iter(parts.iter().filter(|part| part.is_kept(form)));
    for (count, part) in kept.iter().enumerate() {
        form.name(&part.place.field("name"), kept[..count].iter().map(|earlier| &earlier.name));
    }
    kept
}

pub async fn save(
    shop: CurrentShop,
    page: Frame,
    Form(fields): Form<Vec<(String, String)>>,
) -> PageResult {
    page.require_owner()?;
    let mut draft = DraftPage::new(page, ShopForm::typed(fields));
    let edits = draft.edits();
    draft.check_replacements();
    let DraftPage { page, form, .. } = &mut draft;
    if edits.is_empty() {
        form.refusal = Some(page.t("Chưa chọn mục nào.", "Nothing is ticked.").to_owned());
    } else if !form.has_mistakes() {
        match shop.edit_profile(&page.name, &edits).await? {
            Ok(()) => return Ok(done(page, false, PRODUCTS)),
            Err(reason) => form.refusal = Some(reason.words(page.language)),
        }
    }
    render_with_status(&draft, draft.form.status())
}
