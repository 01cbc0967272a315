"""Posts that tell the same story."""
