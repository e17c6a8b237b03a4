"""What each idea of a paper is worth: its variants, trained over several seeds."""
