package drain

// LeaderLease names the Lease, in Home's namespace, that the operator's leader keeps renewing.
const LeaderLease = "taintkeeper"
