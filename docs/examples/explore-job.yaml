# One search in eight pods. The claim must be ReadWriteMany and hold your scenarios in scenarios/.
# When the Job is over, join the results from any pod that mounts it, on a local disk:
#
#     scalerace merge /work/results/shard-*.db --db /tmp/all.db && cp /tmp/all.db /work/results/
apiVersion: batch/v1
kind: Job
metadata:
  name: scalerace-explore
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimit: 8
  template:
    spec:
      restartPolicy: Never
      securityContext: {fsGroup: 65532} # the image's user may then write to the claim
      containers:
        - name: explore
          image: scalerace # built from the Containerfile
          workingDir: /work
          command:
            - sh
            - -c
            # Status 1 means findings, and running the shard again would only repeat them. SQLite
            # needs locks that network volumes may lack, so the database is written locally.
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              scratch=$(mktemp -d)
              scalerace explore scenarios/ --runs "$RUNS" --shard "$shard/$SHARDS" --jobs 2 \
                --save "results/found-$shard" --db "$scratch/shard.db"
              [ $? -le 1 ] && mkdir -p results && cp "$scratch/shard.db" "results/shard-$shard.db"
          env:
            - {name: SHARDS, value: "8"} # as `completions`
            - {name: RUNS, value: "10000000"} # of each case, over all shards
          resources:
            requests: {cpu: "2", memory: 512Mi}
          volumeMounts:
            - {name: work, mountPath: /work}
      volumes:
        - name: work
          persistentVolumeClaim: {claimName: scalerace}
