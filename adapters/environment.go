package adapters

// A launch is a framework's command line and environment, ready to run but for
// {document} and {ocr}.
type launch struct {
	// argv starts with the program's absolute path.
	argv []string
	// env is the whole environment, as for exec.Cmd.
	env []string
}
