//! No command loses data.
