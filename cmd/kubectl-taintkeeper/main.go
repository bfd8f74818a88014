// Command kubectl-taintkeeper is the plugin behind `kubectl taintkeeper`.
package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/taintkeeper/taintkeeper/internal/plugin"
)

func main() {
	// Every failure comes back as an error and gets one line. The libraries' logs would say it again.
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	// Decoding makes much garbage and keeps little, so at the default pace the collector takes much of a short run.
	debug.SetGCPercent(400)
	args := os.Args[1:]
	// kubectl completes a plugin's arguments by running kubectl_complete-NAME, which can be a link to this program.
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl_complete-") {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	streams := genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}
	os.Exit(plugin.Run(context.Background(), plugin.Env{IOStreams: streams, Now: time.Now}, args))
}
