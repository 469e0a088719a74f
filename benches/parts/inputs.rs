//! The slowest awkward input for each reader of outside text, at a tenth of its longest length and in full.

use crate::common::{
    awkward::readers,
    measure::{median, milliseconds},
    table,
};

const RUNS: usize = 5;

pub fn run() {
    table::heading(
        "Awkward input",
        &["", "Characters", "A tenth of them", "All", "Slowest, repeated"],
    );
    for reader in readers() {
        let slowest = |length| {
            let times = reader.shapes.iter().map(|shape| {
                let input = shape.input(length);
                (median(RUNS, || (reader.read)(&input)), shape.name())
            });
            times.max().expect("a reader has inputs")
        };
        let ((tenth, _), (all, shape)) = (slowest(reader.longest / 10), slowest(reader.longest));
        let (tenth, all) = (milliseconds(tenth), milliseconds(all));
        println!("| {} | {} | {tenth} | {all} | `{shape}` |", reader.name, reader.longest);
    }
}
