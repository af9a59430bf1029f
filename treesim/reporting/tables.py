"""A table of strings, and its forms for the terminal, Markdown and LaTeX."""

import math
import re
from dataclasses import dataclass

import wcwidth

from treesim.evaluation.results import Result

_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$",
    "|": "$|$", "[": "{[}", "μ": r"$\mu$", "λ": r"$\lambda$", "α": r"$\alpha$", "−": "$-$", "→": r"$\to$", "–": "--",
    **{character: "\\" + character for character in "&%$#_{}"},
}  # fmt: skip


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1  # aligned left; the others hold figures
    folded: bool = False

    def without_columns(self, *dropped: int) -> "TextTable":
        header, *rows = ([c for i, c in enumerate(row) if i not in dropped] for row in (self.header, *self.rows))
        return TextTable(self.title, header, rows, text_columns=self.text_columns - len(dropped))

    def terminal(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(wcwidth.width, column)) for column in zip(*rows)]
        rows.insert(1, ["-" * width for width in widths])
        lines = [
            "  ".join(
                (wcwidth.ljust if i < self.text_columns else wcwidth.rjust)(cell, widths[i])
                for i, cell in enumerate(row)
            )
            for row in rows
        ]
        return "\n".join([self.title, *map(str.rstrip, lines), *filter(None, [self.note])]) + "\n"

    def markdown(self) -> str:
        rule = ["---" if index < self.text_columns else "---:" for index in range(len(self.header))]
        header, *rows = ([_markdown(cell) for cell in row] for row in (self.header, *self.rows))
        body = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return f"## {_markdown(self.title)}\n\n{body}\n\n{_markdown(self.note)}".rstrip() + "\n"

    def latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.rows))
        columns = ("l" * self.text_columns).ljust(len(self.header), "r")[: len(self.header)]
        caption = _latex(f"{self.title}. {self.note}".strip())
        lines = [rf"\caption{{{caption}}}", rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *rows]
        return "\n".join([r"\begin{table}", r"\centering", *lines, r"\hline", r"\end{tabular}", r"\end{table}", ""])


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_<>|&]|\](?=\())", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


def figure(value: float | None, form: str = ".3f") -> str:
    return "" if value is None else "undefined" if math.isnan(value) else format(value, form)


def with_interval(result: Result | None, form: str = ".3f") -> str:
    if result is None:
        return ""
    low, high = result.interval
    return figure(result.value, form) + ("" if math.isnan(low) else f" [{low:{form}}, {high:{form}}]")
