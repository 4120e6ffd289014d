"""The FAQ side of `open-kb`: GKS, with a judge of its nodes for FAQs of any subject, and follow-up questions."""
