"""Running agents over episodes, and scoring them."""
