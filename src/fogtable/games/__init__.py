"""The games that ship with Fogtable, one package each."""
