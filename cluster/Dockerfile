# One image for the head, CPU workers and GPU workers. From the repository's root:
#
#   docker build -f cluster/Dockerfile -t memcomp .
#   docker build -f cluster/Dockerfile -t memcomp:cpu --build-arg EXTRAS= .
#
# vLLM's wheels bring their CUDA libraries, and memcomp keeps it to kernels that need no nvcc, so
# the host needs only NVIDIA's driver, 580 or later.
FROM python:3.11-slim-bookworm

# Triton compiles its kernels' launchers at run time, KubeRay's probes call wget, and Ray's VM
# launcher reaches its nodes with ssh and rsync.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential openssh-client rsync wget \
    && rm -rf /var/lib/apt/lists/*

ARG EXTRAS=[gpu]
WORKDIR /opt/memcomp
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY memcomp memcomp
RUN pip install --no-cache-dir --constraint requirements.lock ".${EXTRAS}" && rm -r memcomp
COPY jobs jobs

ENV RAY_AUTH_MODE=token \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=none \
    MLFLOW_DISABLE_TELEMETRY=true \
    VLLM_NO_USAGE_STATS=1 \
    VLLM_USE_FLASHINFER_SAMPLER=0 \
    DO_NOT_TRACK=1

# NVIDIA_VISIBLE_DEVICES is left to Kubernetes and to aws.yaml. Set here, it would show every GPU
# of a node to a pod that asked for none. GKE mounts the driver, and leaves finding it to the image.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64

RUN useradd --create-home --uid 1000 memcomp
USER 1000

# Ray's VM launcher mounts the token under this, and takes /root if the image does not name it.
ENV HOME=/home/memcomp

# With the vocabulary and the MiniLM encoder in the image, no worker downloads them, and `auto`
# means o200k_base even without the internet.
ENV TIKTOKEN_CACHE_DIR=$HOME/.cache/tiktoken
RUN memcomp download --tokenizer o200k_base

# Without this file, a head asks cloud-metadata addresses where it is (ray#51793).
RUN echo '{}' > $HOME/ray_bootstrap_config.yaml
