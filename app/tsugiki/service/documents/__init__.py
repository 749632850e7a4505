"""Documents as jobs: they are kept in the database, and any front end may translate them."""
