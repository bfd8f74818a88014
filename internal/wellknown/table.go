package wellknown

// table lists keys in full, or as "domain/*" for every key of a domain. A key in full outranks its domain.
var table = []struct {
	owner   string
	purpose Purpose
	keys    []string
}{
	{Kubernetes, State, []string{
		"node.kubernetes.io/*",
		"node.kubernetes.io/not-ready",
		"node.kubernetes.io/unreachable",
		"node.kubernetes.io/unschedulable",
		"node.kubernetes.io/memory-pressure",
		"node.kubernetes.io/disk-pressure",
		"node.kubernetes.io/pid-pressure",
		"node.kubernetes.io/network-unavailable",
		"node.kubernetes.io/out-of-service",
		"node.cloudprovider.kubernetes.io/*",
		"node.cloudprovider.kubernetes.io/uninitialized",
		"node.cloudprovider.kubernetes.io/shutdown",
	}},
	{Kubernetes, ControlPlane, []string{"node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"}},
	{"Rancher", ControlPlane, []string{"node-role.kubernetes.io/controlplane", "node-role.kubernetes.io/etcd"}},
	{"the cluster's installer", Reserve, []string{"CriticalAddonsOnly"}},
	{"Cluster API", State, []string{"node.cluster.x-k8s.io/*", "node.cluster.x-k8s.io/uninitialized", "node.cluster.x-k8s.io/outdated-revision"}},

	{"OpenShift", Reserve, []string{"node-role.kubernetes.io/infra", "node-role.kubernetes.io/edge", "node.ocs.openshift.io/storage"}},
	{"OpenShift", State, []string{"UpdateInProgress"}},
	{"medik8s", State, []string{"medik8s.io/*", "medik8s.io/drain", "remediation.medik8s.io/*"}},
	{"kured", State, []string{"weave.works/kured-node-reboot"}},
	{"Node Readiness Controller", State, []string{"readiness.k8s.io/*"}},

	{"Cluster Autoscaler", State, []string{
		"ToBeDeletedByClusterAutoscaler",
		"DeletionCandidateOfClusterAutoscaler",
		"ignore-taint.cluster-autoscaler.kubernetes.io/*",
		"startup-taint.cluster-autoscaler.kubernetes.io/*",
		"status-taint.cluster-autoscaler.kubernetes.io/*",
	}},
	{"Karpenter", State, []string{"karpenter.sh/*", "karpenter.sh/disrupted", "karpenter.sh/disruption", "karpenter.sh/unregistered"}},

	{"Amazon EKS", Reserve, []string{"eks.amazonaws.com/*", "eks.amazonaws.com/compute-type"}},
	{"AWS Node Termination Handler", State, []string{"aws-node-termination-handler/*"}},
	{"AWS cloud provider", State, []string{"NodeWithImpairedVolumes"}},
	{"Azure AKS", Reserve, []string{"kubernetes.azure.com/*", "kubernetes.azure.com/scalesetpriority", "azure.com/aci"}},
	{"Google GKE", Reserve, []string{
		"cloud.google.com/*",
		"cloud.google.com/gke-spot",
		"cloud.google.com/gke-preemptible",
		"components.gke.io/*",
		"components.gke.io/gke-managed-components",
		"sandbox.gke.io/runtime",
		"kubernetes.io/arch",
	}},
	{"Google GKE", State, []string{"cloud.google.com/impending-node-termination"}},
	{"Virtual Kubelet", Reserve, []string{"virtual-kubelet.io/provider"}},

	{"Cilium", State, []string{"node.cilium.io/agent-not-ready"}},
	{"OVN-Kubernetes", State, []string{"k8s.ovn.org/network-unavailable"}},
	{"Istio CNI", State, []string{"cni.istio.io/not-ready"}},
	{"AWS EBS CSI driver", State, []string{"ebs.csi.aws.com/agent-not-ready"}},
	{"AWS EFS CSI driver", State, []string{"efs.csi.aws.com/agent-not-ready"}},
	{"AWS FSx CSI driver", State, []string{"fsx.csi.aws.com/agent-not-ready"}},
	{"AWS S3 CSI driver", State, []string{"s3.csi.aws.com/agent-not-ready"}},
	{"Azure Disk CSI driver", State, []string{"disk.csi.azure.com/agent-not-ready"}},
	{"Azure Lustre CSI driver", State, []string{"azurelustre.csi.azure.com/agent-not-ready"}},

	{"NVIDIA GPUs", Reserve, []string{"nvidia.com/gpu"}},
	{"AMD GPUs", Reserve, []string{"amd.com/gpu"}},
	{"AWS Neuron", Reserve, []string{"aws.amazon.com/neuron"}},
	{"Google TPUs", Reserve, []string{"google.com/tpu"}},
	{"Node Feature Discovery", Reserve, []string{"feature.node.kubernetes.io/*"}},
	{"KubeVirt", State, []string{"kubevirt.io/drain"}},
}
