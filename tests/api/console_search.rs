//! Finding customers and messages in the console.
