"""Finding the tables that can give an indicator by some levels."""
