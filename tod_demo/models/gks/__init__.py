"""The graph-based knowledge selector of Yang et al. (2021), with entity tracking and a shortlist before it."""
