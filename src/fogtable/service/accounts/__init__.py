"""Users, their tokens, and signing up."""
