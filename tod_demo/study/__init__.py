"""Human ratings: the design of studies, their storage and their analysis. This is the only home of SQLAlchemy."""
