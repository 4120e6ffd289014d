"""Score the rows that a plan leaves, and word the reply, for the kinds of table whose wording has been learned."""
