"""The flags that say where a Ray job runs."""

from typing import Annotated

import typer

INTERRUPTED_EXIT_CODE = 130

RayAddress = Annotated[
    str | None,
    typer.Option(
        metavar="HOST:PORT",
        help="A Ray cluster to join, or auto.  [default: RAY_ADDRESS, or a local Ray]",
    ),
]
LocalCpus = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="The cores of a local Ray.  [default: all]")
]
WorkerWait = Annotated[
    float,
    typer.Option(metavar="SECONDS", min=0, help="How long a cluster may take to add workers."),
]
