"""What the compiler knows about human languages. Pure functions of text."""
