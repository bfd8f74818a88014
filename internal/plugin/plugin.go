// Package plugin is `kubectl taintkeeper`, with a file for each verb. A verb gathers, calls a decision and prints.
package plugin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/scan"
	"github.com/taintkeeper/taintkeeper/internal/screen"
	"github.com/taintkeeper/taintkeeper/internal/version"
)

// The exit codes.
const (
	// ExitOK says that the command did what was asked.
	ExitOK = 0
	// ExitNo says that it worked and the answer is no: there are findings, or a lease is not in force.
	ExitNo = 1
	// ExitError says that it could not do all that was asked.
	ExitError = 2
)

// Env is the world outside the cluster. Times are shown in the zone that Now returns.
type Env struct {
	genericiooptions.IOStreams
	Now func() time.Time
}

// app is one run of the plugin.
type app struct {
	Env
	out, errs *screen.Screen

	flags           *genericclioptions.ConfigFlags
	home            drain.Home
	operatorTimeout time.Duration

	// client and reader are set by connect.
	client client.WithWatch
	reader *scan.Reader
	server string
}

func newApp(env Env) *app {
	return &app{Env: env, out: screen.New(env.Out), errs: screen.New(env.ErrOut), flags: genericclioptions.NewConfigFlags(true)}
}

// Run carries out one command line and returns its exit code.
func Run(ctx context.Context, env Env, args []string) int { return newApp(env).run(ctx, args) }

func (a *app) run(ctx context.Context, args []string) int {
	root := a.command()
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra reads the process's arguments.
	err := root.ExecuteContext(ctx)
	if err == nil {
		err = a.out.Err()
	}
	if no, is := errors.AsType[answerNo](err); is {
		a.errs.Printf(screen.Yellow, "%s", no)
		return ExitNo
	}
	if err != nil {
		a.errs.Hang(screen.Red, "error: ", a.describe(err))
		return ExitError
	}
	return ExitOK
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "kubectl-taintkeeper",
		Short: "Give node taints an owner, a reason and an end",
		Long: `Give node taints an owner, a reason and an end.

list, explain, plan, audit and purge work on any cluster, with or without the
operator.

The exit code is 0 if the command did what was asked, 1 if it worked and the
answer is no (there are findings, a lease is not in force, you declined), and
2 if it could not do all that was asked.`,
		Example: `  kubectl taintkeeper list
  kubectl taintkeeper explain pod/web-0 -n shop
  kubectl taintkeeper drain worker-3 --for 4h --reason "Replace NVMe"`,
		Version:       version.Version,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl taintkeeper"},
		SilenceErrors: true, SilenceUsage: true,
	}
	// Until it knows --help for a switch, cobra takes the next argument for its value.
	root.InitDefaultHelpFlag()
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.ErrOut)
	root.SetUsageTemplate(usage)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	a.flags.AddFlags(flags)
	flags.StringVar(&a.home.Namespace, "operator-namespace", "taintkeeper-system", "The operator's own namespace")
	flags.StringVar(&a.home.WorkNamespace, "work-namespace", "taintkeeper-work", "Where the operator runs the Jobs of windows")
	flags.DurationVar(&a.operatorTimeout, "operator-timeout", 10*time.Second, "How long to wait for an operator to respond to a change")
	addGroup(root, "See:", a.list(), a.explain(), a.status(), a.calendar())
	addGroup(root, "Check:", a.plan(), a.audit())
	addGroup(root, "Hold nodes:", a.add(), a.drain(), a.adopt(), a.renew(), a.release())
	addGroup(root, "Steer:", a.done(), a.pause(), a.resume(), a.purge())
	addGroup(root, "About:", a.options(), a.version())
	root.SetHelpCommandGroupID("About:")
	root.SetCompletionCommandGroupID("About:")
	return root
}

func addGroup(root *cobra.Command, title string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, verb := range verbs {
		verb.GroupID = title
		if verb.ValidArgsFunction == nil {
			verb.ValidArgsFunction = cobra.NoFileCompletions
		}
		root.AddCommand(verb)
	}
}

// connected makes a verb's action out of a function that needs the cluster.
func (a *app) connected(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := a.connect(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// expect checks the number of arguments, where a most of -1 is no limit, and shows the usage if it is wrong.
func expect(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; write %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return fmt.Errorf("unexpected argument %q; write %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

func (a *app) warnf(format string, args ...any) {
	a.errs.Hang(screen.Yellow, "warning: ", fmt.Sprintf(format, args...))
}

// confirm asks a question. Anything but yes is no, the end of the input too.
func (a *app) confirm(question string) bool {
	fmt.Fprint(a.ErrOut, screen.Text(question)+" [y/N] ")
	answer, err := bufio.NewReader(a.In).ReadString('\n')
	if err != nil {
		a.errs.Blank()
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
