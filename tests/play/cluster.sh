# shellcheck shell=bash
# A real kube-apiserver and etcd on loopback, with stand-ins for MCM's CRDs and no controllers.

can_start_cluster() {
    local program
    for program in etcd kube-apiserver kubectl openssl curl; do
        command -v "$program" >/dev/null || return
    done
}

# eventually COMMAND...: within a minute.
eventually() {
    local -i end=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < end)) || fail "it never came about: $*"
        sleep 0.1
    done
}

kube() { kubectl --context test "$@"; }

crd() {
    cat <<END
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: $2.machine.sapcloud.io}
spec:
  group: machine.sapcloud.io
  scope: Namespaced
  names: {kind: $1, plural: $2}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
END
}

# start_cluster FOLDER: its context is `test`. The current context leads to no cluster.
start_cluster() {
    local folder=$1
    local -i port=$((20000 + RANDOM % 10000))
    local etcd=http://127.0.0.1:$((port + 1)) peer=http://127.0.0.1:$((port + 2))
    export KUBECONFIG=$folder/config KUBECACHEDIR=$folder/cache
    TOKEN=$(openssl rand -hex 16)
    openssl ecparam -name prime256v1 -genkey -noout -out "$folder/key"
    echo "$TOKEN,admin,1,system:masters" >"$folder/tokens"
    etcd --data-dir "$folder/etcd" --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
        --listen-peer-urls "$peer" --initial-advertise-peer-urls "$peer" \
        --initial-cluster "default=$peer" >"$folder/etcd.log" 2>&1 &
    CLUSTER_PIDS=($!)
    # Some versions of etcd leave the watch cache stale.
    kube-apiserver --etcd-servers "$etcd" --bind-address 127.0.0.1 --secure-port $port \
        --advertise-address 127.0.0.1 --endpoint-reconciler-type none --watch-cache=false \
        --cert-dir "$folder" --token-auth-file "$folder/tokens" \
        --service-account-key-file "$folder/key" --service-account-signing-key-file "$folder/key" \
        --service-account-issuer https://127.0.0.1 --service-cluster-ip-range 10.0.0.0/24 \
        --disable-admission-plugins ServiceAccount,TaintNodesByCondition >"$folder/api.log" 2>&1 &
    CLUSTER_PIDS+=($!)
    cat >"$KUBECONFIG" <<END
apiVersion: v1
kind: Config
current-context: missing
clusters: [{name: test, cluster: {server: "https://127.0.0.1:$port", certificate-authority: apiserver.crt}}]
users: [{name: test, user: {token: "$TOKEN"}}]
contexts: [{name: test, context: &test {cluster: test, user: test}}, {name: also-test, context: *test}]
END
    eventually curl -fsk --noproxy '*' -H "Authorization: Bearer $TOKEN" "https://127.0.0.1:$port/readyz"
    { crd MachineDeployment machinedeployments && crd MachineSet machinesets && crd Machine machines; } |
        kube create --validate=false -f - >/dev/null
    eventually kube get machinedeployments,machinesets,machines
}

stop_cluster() {
    kill -KILL "${CLUSTER_PIDS[@]}"
    wait "${CLUSTER_PIDS[@]}"
} 2>/dev/null

# pool NAMESPACE NAME IS-PLAYGROUND: prints one with the machines NAME-a and NAME-b, whose nodes are
# node-NAME-a and node-NAME-b.
pool() {
    local namespace=$1 name=$2 machine mcm='apiVersion: machine.sapcloud.io/v1alpha1'
    cat <<END
---
{$mcm, kind: MachineDeployment,
 metadata: {name: $name, namespace: $namespace, labels: {scalerace.dev/playground: "$3"}},
 spec: {replicas: 2, template: {spec: {class: {name: small}}}}}
---
{$mcm, kind: MachineSet,
 metadata: {name: $name-1, namespace: $namespace,
            ownerReferences: [{$mcm, kind: MachineDeployment, name: $name, uid: u, controller: true}]},
 spec: {replicas: 2, template: {spec: {class: {name: small}}}}}
END
    for machine in "$name"-{a,b}; do
        cat <<END
---
{$mcm, kind: Machine,
 metadata: {name: $machine, namespace: $namespace, labels: {node: node-$machine},
            ownerReferences: [{$mcm, kind: MachineSet, name: $name-1, uid: u, controller: true}]},
 spec: {class: {name: small}, providerID: $machine}, status: {currentStatus: {phase: Running}}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-$machine},
 status: {conditions: [{type: Ready, status: "True"}]}}
END
    done
}

# playground NAME: a namespace with a playground of that name, and the pool NAME-other beside it.
playground() {
    {
        echo "{apiVersion: v1, kind: Namespace, metadata: {name: $1}}"
        pool "$1" "$1" true
        pool "$1" "$1-other" false
    } | sed '1i\
---' | kube create --validate=false -f - >/dev/null
}
