"""`open-kb`: link a message to any table, predict a plan, run it exactly, and put the result into words."""
