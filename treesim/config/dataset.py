"""What identifies a data set."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """The flags that settle what a file leaves ambiguous. Empty means: find out."""

    text_a: str = field(default="", metadata={"help": "column of the first text: a name, or a number from 1"})
    text_b: str = field(default="", metadata={"help": "column of the second text"})
    gold: str = field(default="", metadata={"help": "column of the gold scores, or 'none'"})
    gold_file: str = field(default="", metadata={"help": "gold scores in a parallel file, one a line"})
    header: str = field(default="", metadata={"help": "'yes' or 'no': whether the table starts with names"})
    delimiter: str = field(default="", metadata={"help": "one character, or 'tab'"})
    quoting: str = field(default="", metadata={"help": "'none' if quotation marks are ordinary characters"})
    encoding: str = field(default="", metadata={"help": "such as utf-8, utf-16 or cp1252"})
    sheet: str = field(default="", metadata={"help": "name of the xlsx sheet"})
    skip_bad_rows: bool = field(
        default=False, metadata={"help": "leave rows whose texts are too long without a result"}
    )


@dataclass(frozen=True)
class Dataset:
    name: str
    path: str = ""  # of a user's file; empty for a data set of the catalogue
    content: str = ""  # the hash of that file
    options: ReadOptions = field(default_factory=ReadOptions)
    is_corpus: bool = False  # single texts for statistics, not pairs
