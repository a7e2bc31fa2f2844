"""The players that `mastermind` is tried against, beside the house bots."""
