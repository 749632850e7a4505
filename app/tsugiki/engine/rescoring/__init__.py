"""`quality=best`: choosing among the backends' lists with a small neural network."""
