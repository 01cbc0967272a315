"""Files that people hand in: posts, histories, subscriptions and word lists."""
