//! Each source of products, read through `Source`.

mod kiotviet;
mod kiotviet_paging;
mod tables;

use shopbot::{
    catalogue::{Product, Stock},
    config::{Env, Profile},
    domain::{Language, Reason},
    products::{Imported, Source},
};
use tokio::runtime::{Builder, Runtime};

use crate::support::{
    SECRET, World, assert_has, assert_lacks,
    kiotviet::{KEYS, KiotViet, RETAILER},
};

/// A source with a runtime of its own, and the folder of its shop file.
struct Opened {
    source: Source,
    runtime: Runtime,
    world: World,
}

impl Opened {
    /// `tables` follow the shop's name in its file. `GOOGLE_KEY_FILE` names the world's `key.json`.
    fn try_in(world: World, tables: &str) -> Result<Self, Reason> {
        world.write("shop.toml", format!("name = 'Tiệm Lan'\n{tables}"));
        let profile = Profile::load(&world.path("shop.toml")).map_err(|error| error.reason())?;
        let mut env = Env::default();
        KEYS.iter().for_each(|(name, value)| env.set(name, value));
        env.set("GOOGLE_KEY_FILE", world.path("key.json").to_str().unwrap());
        let source = Source::new(profile.products.as_ref().unwrap(), &profile, &env)?;
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        Ok(Self { source, runtime, world })
    }

    fn new(tables: &str) -> Self {
        Self::try_in(World::blank(), tables).unwrap()
    }

    fn read(&mut self) -> Result<Imported, Reason> {
        fn sendable<T: Send>(future: T) -> T {
            future
        }
        self.runtime.block_on(sendable(self.source.read()))
    }

    #[track_caller]
    fn products(&mut self) -> Vec<Product> {
        self.read().unwrap().products
    }

    /// Why a read fails, in English. It must have Vietnamese words too, and no secret.
    #[track_caller]
    fn failure(&mut self) -> String {
        let reason = self.read().err().expect("the read fails");
        let english = reason.to_string();
        assert_ne!(reason.words(Language::Vi), english);
        assert_lacks(&english, SECRET);
        english
    }
}

/// A line for each variant: `id | product | variant | price | stock`.
fn lines(products: &[Product]) -> Vec<String> {
    let variants = products.iter().flat_map(|it| it.variants.iter().map(move |one| (it, one)));
    let lines = variants.map(|(product, variant)| {
        let price = variant.price.map_or("ask".to_owned(), |price| price.to_string());
        let stock = match variant.stock {
            Stock::Counted(count) => count.to_string(),
            other => format!("{other:?}"),
        };
        format!("{} | {} | {} | {price} | {stock}", variant.id, product.name, variant.name)
    });
    lines.collect()
}

#[test]
fn a_wrong_setting_is_named_and_no_secret_is_repeated() {
    let fake = KiotViet::start();
    let kiotviet = fake.table("products");
    for (tables, named) in [
        ("[products]".to_owned(), "exactly one of"),
        (format!("[products]\nfile = 'a.csv'\n{kiotviet}"), "exactly one of"),
        (format!("{kiotviet}[products.columns]\nname = 'Tên'"), "is for a file or a sheet"),
        (format!("{kiotviet}client_secret = '{SECRET}'"), "unknown field `client_secret`"),
        (format!("{kiotviet}poll_seconds = 1"), "[products.kiotviet]: poll_seconds must be"),
        (kiotviet.replace("KIOTVIET_CLIENT_SECRET", SECRET), "variable's name"),
        (kiotviet.replace("CLIENT_SECRET", "OTHER"), "set KIOTVIET_OTHER"),
        (kiotviet.replace(RETAILER, "Tiệm Lan"), "retailer must be"),
        (kiotviet.replace("/id'", &format!("/id?key={SECRET}'")), "token_base must hold no query"),
        (
            "[products.sheet]\nid = 'x'\nkey_file_env = 'GOOGLE_KEY_FILE'".to_owned(),
            "[products.sheet]: GOOGLE_KEY_FILE must be the path",
        ),
    ] {
        let error = Opened::try_in(World::blank(), &tables).err().expect(named).to_string();
        assert_has(&error, named);
        assert_lacks(&error, SECRET);
    }
}
