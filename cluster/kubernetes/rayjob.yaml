# One night's job, on a cluster that grows with the work and is deleted afterwards.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  # Kubernetes holds one object of a name, so two of these cannot run at once.
  name: memcomp-nightly
  namespace: memcomp
spec:
  entrypoint: sh /etc/memcomp/nightly.sh
  activeDeadlineSeconds: 72000
  backoffLimit: 0
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    authOptions:
      mode: token
      secretName: memcomp-ray-token
    enableInTreeAutoscaling: true
    autoscalerOptions:
      version: v2
      idleTimeoutSeconds: 120

    headGroupSpec:
      serviceType: ClusterIP
      rayStartParams:
        num-cpus: "0" # the head runs the driver, and no tasks
      template:
        spec:
          restartPolicy: Never
          securityContext: &unprivileged
            runAsNonRoot: true
            runAsUser: 1000
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: ray
              image: &image registry.example.com/memcomp:0.1.0
              envFrom: &environment
                - configMapRef: {name: memcomp-settings}
                # AWS_ACCESS_KEY_ID and the like. Pods with a web-identity role need none.
                - secretRef: {name: memcomp-credentials, optional: true}
              securityContext: &no-privileges
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {cpu: "2", memory: 8Gi}
              volumeMounts:
                - {name: nightly, mountPath: /etc/memcomp, readOnly: true}
          volumes:
            - name: nightly
              configMap: {name: memcomp-nightly}

    workerGroupSpecs:
      - groupName: cpu
        replicas: 1
        minReplicas: 1
        maxReplicas: 16
        rayStartParams: {}
        template:
          spec:
            restartPolicy: Never
            automountServiceAccountToken: false
            securityContext: *unprivileged
            containers:
              - name: ray
                image: *image
                envFrom: *environment
                securityContext: *no-privileges
                resources:
                  requests: {cpu: "8", memory: 24Gi}
                  limits: {cpu: "8", memory: 24Gi}

      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 8
        rayStartParams:
          # So no tasks crowd the model, and the autoscaler starts none of these to run them.
          num-cpus: "0"
        template:
          spec:
            restartPolicy: Never
            automountServiceAccountToken: false
            securityContext: *unprivileged
            tolerations:
              - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
            containers:
              - name: ray
                image: *image
                envFrom: *environment
                securityContext: *no-privileges
                resources:
                  requests: {cpu: "6", memory: 40Gi, nvidia.com/gpu: "1"}
                  limits: {cpu: "6", memory: 40Gi, nvidia.com/gpu: "1"}
