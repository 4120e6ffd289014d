"""Human ratings: their storage. This is the only home of SQLAlchemy."""
