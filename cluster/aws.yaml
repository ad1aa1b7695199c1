# The same cluster on EC2, for Ray's VM launcher: ray up cluster/aws.yaml
# Fill in the image, the AMI, the instance profiles and the tracking server; see docs/deploy.md.
cluster_name: memcomp
max_workers: 24
idle_timeout_minutes: 5

provider:
  type: aws
  region: us-east-1
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  image: registry.example.com/memcomp:0.1.0
  container_name: memcomp
  run_options:
    - --ulimit nofile=65536:65536
    # On a machine with GPUs, Ray picks NVIDIA's runtime, which hands over only those named here.
    - --env NVIDIA_VISIBLE_DEVICES=all
    - --env AWS_REGION=us-east-1
    - --env MLFLOW_TRACKING_URI=https://mlflow.example.com

# `ray up` gives every node this machine's token, which `memcomp submit` also reads.
auth_mode: token

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0} # the head runs the driver, and no tasks
    node_config:
      InstanceType: m6i.xlarge
      # Ubuntu with Docker and NVIDIA's driver 580 or later. Ray's default AMI is for CUDA 11.
      ImageId: &ami ami-00000000000000000
      # The head's role reaches S3, and also starts and ends the workers.
      IamInstanceProfile: {Name: memcomp-head}
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 256}
  cpu:
    min_workers: 1
    max_workers: 16
    resources: {CPU: 8}
    node_config:
      InstanceType: m6i.2xlarge
      ImageId: *ami
      InstanceMarketOptions: {MarketType: spot} # a lost node costs only its running tasks
      IamInstanceProfile: {Name: memcomp-worker}
      BlockDeviceMappings: *disk
  gpu:
    min_workers: 0
    max_workers: 8
    # With no CPU, no tasks crowd the model, and the autoscaler rents none of these to run them.
    resources: {CPU: 0, GPU: 1}
    node_config:
      InstanceType: g6e.2xlarge
      ImageId: *ami
      IamInstanceProfile: {Name: memcomp-worker}
      BlockDeviceMappings: *disk

# The image has everything but the autoscaler's client for EC2.
setup_commands: []
head_setup_commands:
  - pip install --user boto3
worker_setup_commands: []

# The dashboard stays on the head's loopback: `ray dashboard cluster/aws.yaml` forwards it.
head_start_ray_commands:
  - ray stop
  - ray start --head --port=6379 --dashboard-host=127.0.0.1 --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ray start --address=$RAY_HEAD_IP:6379
