//! Input that is large, slow or awkward takes a bounded share of the bot.
