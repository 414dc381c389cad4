"""What a developer runs after changing words."""
