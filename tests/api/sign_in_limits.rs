//! Wrong passwords hold up whoever typed them, and nobody else.
