"""Connected browsers: one link each, and the slots that hold them."""
