"""Starts one node of the local cluster and exits, as `ray start` does.

`ray start` has no way to keep a worker node on loopback, so this starts Ray's `Node` itself, as
`ray.cluster_utils` does. Its argument is the node's `RayParams` in JSON.
"""

import json
import sys
from typing import Any

from memcomp.dataflow.environment import environment, stand_in_home


def start_node(parameters: dict[str, Any]) -> None:
    from ray._private.node import Node
    from ray._private.parameter import RayParams
    from ray._private.utils import write_ray_address

    class PrivateNode(Node):
        def start_api_server(self, **options: Any) -> None:
            # Only the dashboard gets the stand-in: jobs need the user's credentials and caches.
            with environment(stand_in_home(parameters["temp_dir"])):
                super().start_api_server(**options)

    is_head = "gcs_address" not in parameters
    settings = RayParams(**parameters)
    node = PrivateNode(settings, head=is_head, shutdown_at_exit=False, spawn_reaper=False)
    if is_head:  # without this file, Ray sends a job to any one of the machine's clusters
        write_ray_address(node.gcs_address, parameters["temp_dir"])


if __name__ == "__main__":
    start_node(json.loads(sys.argv[1]))
