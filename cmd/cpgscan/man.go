package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cpgscan/cpgscan/internal/version"
)

// newManCommand returns the command with which packages generate their man page. It writes roff
// itself, since cobra's generator would link a Markdown parser that initializes at every start.
func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "man",
		Short:             "Print the man page, as roff source",
		Example:           "  cpgscan man > cpgscan.1",
		Hidden:            true,
		Args:              wrapArgsError(cobra.NoArgs),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), formatManPage(cmd.Root()))
			return err
		},
	}
}

// formatManPage returns one page, in the man(7) macros, with the help of root and its subcommands.
func formatManPage(root *cobra.Command) string {
	var page manPage
	fmt.Fprintf(&page, ".TH CPGSCAN 1 %s \"cpgscan %s\" \"User Commands\"\n", version.Date(), version.Number())
	page.WriteString(".nh\n.ad l\n") // Hyphenation and justification would distort flags and file names.
	page.WriteString(".SH NAME\ncpgscan \\- find CpG islands in a genome\n")

	subcommands := listSubcommands(root)
	synopsis := []string{root.UseLine()}
	for _, cmd := range subcommands {
		synopsis = append(synopsis, cmd.UseLine())
	}
	page.WriteString(".SH SYNOPSIS\n")
	page.writeVerbatim(strings.Join(synopsis, "\n"))

	page.WriteString(".SH DESCRIPTION\n")
	page.writeDescription(root)
	page.WriteString(".SH OPTIONS\n")
	for _, group := range groupFlags(root) {
		page.writeMacro(".SS", group.heading)
		group.flags.VisitAll(page.writeFlag)
	}

	page.WriteString(".SH COMMANDS\n")
	for _, cmd := range subcommands {
		page.writeMacro(".SS", cmd.UseLine())
		page.writeDescription(cmd)
		for _, group := range groupFlags(cmd) {
			group.flags.VisitAll(func(flag *pflag.Flag) {
				if cmd.InheritedFlags().Lookup(flag.Name) == nil { // The others are under OPTIONS.
					page.writeFlag(flag)
				}
			})
		}
	}
	return page.String()
}

// A manPage accumulates roff source. Its write methods take plain text and escape it.
type manPage struct{ strings.Builder }

// writeDescription writes the help text and the examples of cmd.
func (p *manPage) writeDescription(cmd *cobra.Command) {
	paragraphs := strings.Split(strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+".")), "\n\n")
	for i, paragraph := range paragraphs {
		if i > 0 {
			p.WriteString(".PP\n")
		}
		if strings.HasPrefix(paragraph, " ") || strings.Contains(paragraph, "\n ") {
			p.writeVerbatim(paragraph) // Indentation marks a table or a command.
		} else {
			p.writeText(paragraph)
		}
	}
	if cmd.HasExample() {
		p.WriteString(".PP\nExamples:\n")
		p.writeVerbatim(cmd.Example)
	}
}

// writeFlag writes the names, the argument, the description and the default value of flag.
func (p *manPage) writeFlag(flag *pflag.Flag) {
	// pflag decides which defaults to show, and reveals that only in its usage line, in which two
	// spaces separate the flag from its description.
	single := pflag.NewFlagSet("", pflag.ContinueOnError)
	single.AddFlag(flag)
	names, description, _ := strings.Cut(strings.TrimSpace(single.FlagUsages()), "  ")
	if names == "" { // The flag is hidden.
		return
	}
	p.WriteString(".TP\n")
	p.writeMacro(".B", names)
	p.writeText(strings.TrimSpace(description))
}

// writeMacro writes a macro that takes the next line of text as its argument.
func (p *manPage) writeMacro(macro, text string) {
	p.WriteString(macro + "\n")
	p.writeText(text)
}

// writeVerbatim writes text whose line breaks and spacing are preserved.
func (p *manPage) writeVerbatim(text string) {
	p.WriteString(".nf\n")
	p.writeText(text)
	p.WriteString(".fi\n")
}

func (p *manPage) writeText(text string) { p.WriteString(escapeRoff(text) + "\n") }

// escapeRoff escapes the characters that roff would interpret or replace with typographic ones,
// so that a command can be copied from the formatted page.
func escapeRoff(text string) string {
	escaped := strings.NewReplacer(
		`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`,
		"\n.", "\n\\&.", // A period at the start of a line would begin a request.
	).Replace("\n" + text)
	return escaped[1:]
}
