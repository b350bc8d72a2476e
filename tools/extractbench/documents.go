package main

import "github.com/spf13/cobra"

// newDocumentsCommand makes cmd run test, which looks at the fixtures and extracts nothing.
func newDocumentsCommand(cmd *cobra.Command, test string, flags ...string) *job {
	j := newSuiteJob(cmd, func(j *job) error { return j.inspect(test) })
	showOnly(cmd, append(flags, "fixtures", "filter", "group", "types")...)
	return j
}

func listFixturesCommand() *cobra.Command {
	j := newDocumentsCommand(&cobra.Command{
		Use:     "list-fixtures [FOLDER]",
		Short:   "List the documents, and how many have truth",
		Example: "  extractbench list-fixtures -f fixtures/",
	}, "TestFixtures")
	j.suite["list-fixtures"] = "true"
	return j.cmd
}

func validateCommand() *cobra.Command {
	return newDocumentsCommand(&cobra.Command{
		Use:     "validate [FOLDER]",
		Short:   "Check the fixture files, groups and guardrails",
		Example: "  extractbench validate -f fixtures/",
	}, "TestFixtures", "adapters").cmd
}

func validateTruthCommand() *cobra.Command {
	return newDocumentsCommand(&cobra.Command{
		Use:     "validate-gt [FOLDER]",
		Short:   "Check the ground truth, and with --fix rewrite its HTML as Markdown",
		Example: "  extractbench validate-gt -f fixtures/ --fix",
	}, "TestGroundTruth", "fix").cmd
}
