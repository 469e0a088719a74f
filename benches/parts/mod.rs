pub mod answers;
pub mod commands;
pub mod console;
pub mod inputs;
pub mod messages;
pub mod search;
pub mod soak;
pub mod sources;
