package plugin

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/taintkeeper/taintkeeper/internal/version"
)

// usage is cobra's help, less the thirty lines of kubectl's flags, and wrapped for 80 columns.
const usage = `Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND{{else}}{{.UseLine}}{{end}}
{{- if .HasExample}}

Examples:
{{.Example}}{{end}}
{{- $commands := .Commands}}{{range $group := .Groups}}

{{.Title}}{{range $commands}}{{if and (eq .GroupID $group.ID) .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- if and .HasAvailableSubCommands (not .Groups)}}

Commands:{{range $commands}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}
{{- if .HasParent}}

Flags:
{{.LocalFlags.FlagUsagesWrapped 80 | trimTrailingWhitespaces}}{{end}}

"kubectl taintkeeper options" lists flags for every command, such as --context.
`

func (a *app) options() *cobra.Command {
	return &cobra.Command{
		Use:     "options",
		Short:   "List the flags that every command takes",
		Example: "  kubectl taintkeeper options",
		Args:    expect(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprint(a.out.Raw(), cmd.Root().PersistentFlags().FlagUsagesWrapped(80))
		},
	}
}

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the plugin's version",
		Example: "  kubectl taintkeeper version",
		Args:    expect(0, 0),
		Run:     func(*cobra.Command, []string) { fmt.Fprintln(a.out.Raw(), version.Version) },
	}
}
