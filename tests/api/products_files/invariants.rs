use super::*;

/// Few names and codes, some of which equal each other or a variant's id, so that they collide often.
fn random_rows(random: &mut fastrand::Rng) -> Vec<Vec<String>> {
    let columns: [&[&str]; 7] = [
        &["", "", "", "A", "B", "C", "D", "Áo", "Áo / M"],
        &["Áo", "áo", "Áo / M", "A", "Quần", "Mũ"],
        &["", "", "M", "m", "L", "M, L", "Thường"],
        &["77700"],
        &["30k", "35.000", "35", "0"],
        &["", "3", "hết", "?"],
        &["", "", "", "", "A", "B", "Z"],
    ];
    let count = random.usize(1..12);
    let row =
        |_| columns.iter().map(|cells| cells[random.usize(..cells.len())].to_owned()).collect();
    (0..count).map(row).collect()
}

fn products_of(rows: &[Vec<String>]) -> Vec<Product> {
    let header =
        ["Mã", "Tên", "Size", "Giá vốn", "Giá", "Tồn", "Mã cha"].map(String::from).to_vec();
    let import = from_table::from_rows(&[&[header], rows].concat(), &Hints::default()).unwrap();
    assert_lacks(&format!("{import:?}"), COST);
    import.products
}

#[test]
fn ids_are_unique_and_they_and_prices_do_not_depend_on_the_order_of_rows() {
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rows = random_rows(&mut random);
        let products = products_of(&rows);
        random.shuffle(&mut rows);

        let [mut before, mut after] = [listed(&products), listed(&products_of(&rows))];
        before.sort();
        after.sort();
        assert_eq!(before, after, "seed {seed}: {rows:?}");
        let mut ids = HashSet::new();
        for product in &products {
            assert!(ids.insert(&product.id), "seed {seed}: {before:?}");
            match &product.variants[..] {
                [only] if only.name.is_empty() => assert_eq!(only.id, product.id, "seed {seed}"),
                several => {
                    assert!(several.iter().all(|it| ids.insert(&it.id)), "seed {seed}: {before:?}");
                    let names: HashSet<_> = several.iter().map(|it| &it.name).collect();
                    assert_eq!(names.len(), several.len(), "seed {seed}: {before:?}");
                }
            }
        }
    }
}

#[test]
fn twenty_thousand_variants_take_little_memory_and_ten_times_the_work_of_two_thousand() {
    let allocations = |variants: usize| {
        let mut file = KIOTVIET.lines().next().unwrap().to_owned() + "\n";
        for nth in 0..variants {
            let (product, size) = (nth / 4, nth % 4);
            let first = if size == 0 { String::new() } else { format!("SP{}", nth - size) };
            file += &format!(
                "Hàng hóa,Áo>>Áo thun,SP{nth},Áo thun mẫu {product},150000,1,5,0,Cái,,1,MÀU:Đen|SIZE:{size},{first},https://img.example/{nth}.jpg,1,1\n"
            );
        }
        allocation_counter::measure(|| {
            let import = from_table::parse(file.as_bytes(), &Hints::default()).unwrap();
            assert_eq!(import.products.len(), variants / 4);
        })
    };

    let (small, large) = (allocations(2000), allocations(20_000));

    assert!(large.bytes_max < 25 << 20, "{large:?}");
    assert!(large.count_total < 11 * small.count_total, "{small:?} {large:?}");
}
