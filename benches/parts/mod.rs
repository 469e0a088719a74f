pub mod answers;
pub mod commands;
pub mod console;
pub mod inputs;
pub mod messages;
pub mod payments;
pub mod soak;
pub mod sources;
