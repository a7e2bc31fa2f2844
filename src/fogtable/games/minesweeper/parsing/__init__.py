"""Reading positions as programs print them and people type them."""
