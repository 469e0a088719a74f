//! The one pricing function, against a sum that is worked out here from the shop file's own numbers.

use proptest::{collection::vec, prelude::*, sample::Index};
use shopbot::{
    config::Profile,
    domain::{Item, OrderDetails},
    ordering::{UnpricedItem, pricing::Pricing},
};

const SIZES: [&str; 3] = ["S", "M", "L"];
const TOPPINGS: [&str; 3] = ["trân châu", "pudding", "thạch dừa"];

/// In thousands of đồng.
#[derive(Clone, Debug)]
struct Shop {
    products: Vec<[u64; 3]>,
    toppings: [u64; 3],
    fee: u64,
    free_from: u64,
    percent: u64,
    promotion_from: u64,
}

#[derive(Clone, Debug)]
struct Line {
    product: Index,
    size: usize,
    toppings: Vec<usize>,
    quantity: u64,
    note: Option<&'static str>,
}

fn shop() -> impl Strategy<Value = Shop> {
    let prices = || [1..200u64, 1..200, 1..200];
    (vec(prices(), 1..4), prices(), 1..50u64, 1..3000u64, 1..=100u64, 0..1000u64).prop_map(
        |(products, toppings, fee, free_from, percent, promotion_from)| Shop {
            products,
            toppings,
            fee,
            free_from,
            percent,
            promotion_from,
        },
    )
}

fn lines() -> impl Strategy<Value = Vec<Line>> {
    let note = prop::option::of(prop::sample::select(&["ít đá", "thêm pudding", "size L"][..]));
    let line = (any::<Index>(), 0..3usize, vec(0..3usize, 0..4), 1..6u64, note);
    vec(
        line.prop_map(|(product, size, toppings, quantity, note)| Line {
            product,
            size,
            toppings,
            quantity,
            note,
        }),
        1..6,
    )
}

impl Shop {
    fn profile(&self) -> Profile {
        let Self { fee, free_from, percent, promotion_from, .. } = self;
        let table = |names: [&str; 3], prices: &[u64; 3]| {
            names
                .iter()
                .zip(prices)
                .map(|(name, price)| format!("'{name}' = '{price}k'"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut file = format!(
            "name = 'Trà'\nfree_delivery_from = '{free_from}k'\ndelivery_zones.near = '{fee}k'\n\
             promotions.CODE = {{ percent = {percent}, from_total = '{promotion_from}k' }}\n\
             options.topping.choices = {{ {} }}\n[menu]\n",
            table(TOPPINGS, &self.toppings)
        );
        for (number, prices) in self.products.iter().enumerate() {
            file += &format!(
                "'trà {number}' = {{ variants = {{ {} }}, options = ['topping'] }}\n",
                table(SIZES, prices)
            );
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("shop.toml"), file).unwrap();
        Profile::load(&folder.path().join("shop.toml")).unwrap()
    }

    fn asked(&self, lines: &[Line]) -> Vec<UnpricedItem> {
        let item = |line: &Line| UnpricedItem {
            name: format!("TRA {}", line.product.index(self.products.len())),
            variant: Some(SIZES[line.size].to_lowercase()),
            options: line.toppings.iter().map(|&at| TOPPINGS[at].to_owned()).collect(),
            quantity: line.quantity as i64,
            note: line.note.map(str::to_owned),
            ..UnpricedItem::default()
        };
        lines.iter().map(item).collect()
    }

    fn goods(&self, lines: &[Line]) -> u64 {
        let unit = |line: &Line| {
            line.product.get(&self.products)[line.size]
                + line.toppings.iter().map(|&at| self.toppings[at]).sum::<u64>()
        };
        lines.iter().map(|line| 1000 * unit(line) * line.quantity).sum()
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_bot_and_staff_charge_the_goods_less_the_promotion_plus_the_fee(
        shop in shop(), lines in lines(), is_delivered: bool,
    ) {
        let (profile, goods) = (shop.profile(), shop.goods(&lines));
        let applies = goods >= 1000 * shop.promotion_from;
        let off = if applies { goods * shop.percent / 100 } else { 0 };
        let fee = if is_delivered && goods < 1000 * shop.free_from { 1000 * shop.fee } else { 0 };

        for pricing in [Pricing::for_customer(&profile), Pricing::for_staff(&profile)] {
            let items = pricing.items(shop.asked(&lines), &[]).unwrap();
            let promotion = pricing.promotion(Some("code"), &items, None);
            prop_assert_eq!(promotion.is_ok(), applies);
            let order = OrderDetails {
                address: is_delivered.then(|| "45 Le Loi".to_owned()),
                zone: pricing.zone(Some("near"), is_delivered).unwrap(),
                promotion: promotion.ok().flatten(),
                items,
                ..OrderDetails::default()
            };
            prop_assert_eq!(pricing.with_fee(order, None).total().0, goods - off + fee);
        }
    }

    #[test]
    fn after_new_prices_what_an_order_had_costs_the_same_and_only_the_rest_costs_anew(
        old in shop(), new in shop(), had in lines(), added in lines(),
    ) {
        let new = Shop { products: new.products.iter().cycle().take(old.products.len()).copied().collect(), ..new };
        let (before, after) = (old.profile(), new.profile());
        let placed = Pricing::for_customer(&before).items(old.asked(&had), &[]).unwrap();
        let pricing = Pricing::for_customer(&after);
        prop_assert_eq!(Item::sum(&pricing.items_again(&placed, &placed).unwrap()), Item::sum(&placed));

        let whole: Vec<_> = added.iter().chain(had.iter().rev()).cloned().collect();
        let revised = pricing.items(new.asked(&whole), &placed).unwrap();
        prop_assert_eq!(Item::sum(&revised).0, old.goods(&had) + new.goods(&added));
    }
}
