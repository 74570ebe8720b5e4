"""How words sound, how alike two sounds are, and how a recogniser might garble them."""
