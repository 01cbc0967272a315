"""How wide a reader's or an audience's reading is."""
