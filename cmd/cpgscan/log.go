package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cpgscan/cpgscan/annotate/pipeline"
)

// logf prints a line on standard error, unless --quiet is set.
func logf(cmd *cobra.Command, format string, args ...any) {
	if !isQuiet(cmd) {
		fmt.Fprintf(cmd.ErrOrStderr(), "cpgscan: "+format+"\n", args...)
	}
}

func isQuiet(cmd *cobra.Command) bool {
	quiet, _ := cmd.Flags().GetBool("quiet") // Every command inherits it.
	return quiet
}

// newMonitor returns a monitor that prints warnings and progress on standard error.
func newMonitor(cmd *cobra.Command) pipeline.Monitor {
	return pipeline.Monitor{
		Warn:         func(warning string) { logf(cmd, "%s", warning) },
		ShowProgress: func(getProgress func() (done, total int64)) func() { return showProgress(cmd, getProgress) },
	}
}
