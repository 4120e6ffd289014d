"""Tables and FAQs as people save them, read into the core types."""

from tod_demo.files.delimited import parse_pasted, to_csv
from tod_demo.files.faq import FaqSource, faq_from_table, faq_to_table, read_faq
from tod_demo.files.table import TableSource, read_table

__all__ = [
    "FaqSource",
    "TableSource",
    "faq_from_table",
    "faq_to_table",
    "parse_pasted",
    "read_faq",
    "read_table",
    "to_csv",
]
