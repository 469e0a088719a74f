//! Customer, staff and model see the same order.

mod regressions;
