//! The console's lists, Review and audit log in a real browser.
