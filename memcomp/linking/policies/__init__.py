"""What a team's policy, and a user's own exclusions, take out of a user's stored conversations."""
