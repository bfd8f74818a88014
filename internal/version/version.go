// Package version holds the version of this build.
package version

// Version is stamped in by make dist, with -ldflags -X.
var Version = "dev"
