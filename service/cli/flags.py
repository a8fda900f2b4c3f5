"""The flags that commands in several files share."""

from typing import Annotated, Literal

import typer

PlainFormat = Literal["text", "json"]
PlainFormatOption = Annotated[PlainFormat, typer.Option(help="The form of the output.")]
