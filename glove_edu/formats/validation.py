"""Handling of invalid rows and wrong row counts, shared by the text and binary readers."""

import warnings
from dataclasses import dataclass
from pathlib import Path

from glove_edu.support.errors import Argument, MessageParts, ParameterError

UNDECODABLE_WORD: MessageParts = (
    "the word cannot be decoded (pass the file's encoding, such as ",
    Argument("encoding", "cp1252"),
    ", or keep such words with ",
    Argument("errors", "replace"),
    ")",
)
NON_FINITE_VALUE: MessageParts = ("a value is not finite",)


@dataclass
class RowValidator:
    """Raises an error for an invalid row, or with ``skip_bad_rows`` counts it for a warning.

    Attributes
    ----------
    path : Path
        The file, as it is shown in messages.
    skip_bad_rows : bool
    skipped_count : int
        The number of rows skipped so far.
    first_error : MessageParts
        The location and cause of the first skipped row.
    """

    path: Path
    skip_bad_rows: bool
    skipped_count: int = 0
    first_error: MessageParts = ()

    def reject_row(self, location: str, cause: MessageParts, row_count: int = 1) -> None:
        """Report ``row_count`` rows at ``location``, such as "line 7", as invalid for ``cause``.

        Raises
        ------
        ParameterError
            Unless ``skip_bad_rows`` is set.
        """
        if not self.skip_bad_rows:
            raise ParameterError(
                self.path,
                f", {location}: ",
                *cause,
                ". Correct the file, or pass ",
                Argument("skip_bad_rows", True),
                ".",
            )
        self.skipped_count += row_count
        self.first_error = self.first_error or (f"{location}: ", *cause)

    def check_row_count(
        self,
        location: str,
        valid_count: int,
        declared_count: int,
        limit: int | None,
        remedy: MessageParts = (),
    ) -> None:
        """Compare the number of rows that were read with the number in the header.

        Parameters
        ----------
        location : str
            The last row that was read, such as "line 7".
        valid_count : int
            The number of valid rows. Those beyond ``declared_count`` go to `reject_row`.
        declared_count : int
            The number of rows that the header declares.
        limit : int or None
            The number of rows that was requested.
        remedy : MessageParts
            Appended to the description of a mismatch.

        Raises
        ------
        ParameterError
            If rows are missing, even with ``skip_bad_rows``.
        """
        row_count = valid_count + self.skipped_count
        cause = (f"{row_count:,} rows, but the header declares {declared_count:,}", *remedy)
        if row_count < min(declared_count, limit or declared_count):
            next_steps: MessageParts = (". If the file is truncated, download it again",)
            if row_count:
                next_steps += (", or read its complete rows with ", Argument("limit", row_count))
            raise ParameterError(self.path, f", {location}: ", *cause, *next_steps, ".")
        if valid_count > declared_count:
            self.reject_row(location, cause, valid_count - declared_count)

    def report_skipped_rows(self, valid_count: int) -> None:
        """Warn if rows were skipped, or raise ParameterError if ``valid_count`` is 0."""
        summary = (self.path, f": skipped {self.skipped_count:,} row(s); ", *self.first_error, ".")
        if not valid_count:
            raise ParameterError(*summary, " No valid row is left.")
        if self.skipped_count:
            warnings.warn("".join(map(str, summary)), stacklevel=4)
