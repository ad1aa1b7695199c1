"""`memcomp cluster`: a cluster on this machine, to try `memcomp submit` on."""

import logging
import os
from typing import Annotated

import typer

logger = logging.getLogger(__name__)

cluster_app = typer.Typer(no_args_is_help=True)


@cluster_app.callback()
def _cluster() -> None:
    """Run a Ray head and two workers on this machine, on loopback.

    \b
    Example:
      memcomp cluster up
      memcomp submit compress chats.jsonl --out runs/first
      memcomp cluster down
    """


@cluster_app.command("up")
def up_command(
    node: Annotated[
        str | None, typer.Argument(metavar="[NODE]", help="Start only the head and this node.")
    ] = None,
    jobs_port: Annotated[
        int,
        typer.Option(metavar="PORT", min=0, max=65535, help="Of the Jobs API; 0 for any free one."),
    ] = 8265,
    worker_cpus: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="For each worker.  [default: half of the cores]"),
    ] = None,
    worker_gpus: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="Declared on NODE, or worker-2.  [default: the real ones]"
        ),
    ] = None,
) -> None:
    """Start the nodes that are not running, and print the cluster's URL.

    Jobs get the environment of this command, such as AWS_* and MLFLOW_TRACKING_URI.

    \b
    Examples:
      memcomp cluster up --worker-cpus 2 --worker-gpus 1
      memcomp cluster up head
    """
    from memcomp.dataflow.local_cluster import LocalCluster

    cluster = LocalCluster()
    cpus = max(1, (os.cpu_count() or 1) // 2) if worker_cpus is None else worker_cpus
    state, started = cluster.up(jobs_port, cpus, worker_gpus, node)
    logger.info("started %s", ", ".join(started) or "nothing: it is running")
    logger.info("the token is in %s, and Ray's logs are in %s", cluster.token_file, state.temp_dir)
    print(state.url)


@cluster_app.command("down")
def down_command(
    node: Annotated[
        str | None, typer.Argument(metavar="[NODE]", help="Kill only worker-1 or worker-2.")
    ] = None,
) -> None:
    """End the cluster's processes, and no others. Its jobs end with it.

    \b
    Examples:
      memcomp cluster down
      memcomp cluster down worker-1
    """
    from memcomp.dataflow.local_cluster import LocalCluster

    logger.info("stopped %s", ", ".join(LocalCluster().down(node)) or "nothing: it is not running")
