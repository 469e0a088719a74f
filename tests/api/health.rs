//! Status, `doctor` and alerts report what the last real attempts did.
