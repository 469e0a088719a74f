//! A Redis that is full, has no disk left, or has stopped being the primary.
