"""Every word that a player reads. Pure: a view in, a message out."""
