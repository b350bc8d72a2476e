package main

import (
	"flag"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// shorthands are the specification's short flags.
var shorthands = map[string]string{
	"fixtures": "f", "frameworks": "F", "mode": "m", "iterations": "i", "warmup": "w", "max-concurrent": "c", "timeout": "t",
}

// bare is the value of a flag that may have one, and was given none.
const bare = "default"

// passed holds the flags that a command hands to another program, by name.
type passed map[string]string

// args returns the flags as arguments.
func (p passed) args() (args []string) {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		args = append(args, "-"+name+"="+p[name])
	}
	return args
}

// fallBack sets a flag that the user did not give.
func (p passed) fallBack(name, value string) {
	if _, given := p[name]; !given {
		p[name] = value
	}
}

// offer gives cmd every flag of the other program whose name is still free.
func (p passed) offer(cmd *cobra.Command, flags *flag.FlagSet) {
	flags.VisitAll(func(f *flag.Flag) {
		if cmd.Flags().Lookup(f.Name) == nil {
			p.offerAs(cmd, f.Name, f)
		}
	})
}

// offerAs gives cmd the other program's flag f, under name.
func (p passed) offerAs(cmd *cobra.Command, name string, f *flag.Flag) *pflag.Flag {
	offered := pflag.PFlagFromGoFlag(f)
	offered.Name, offered.Shorthand = name, shorthands[name]
	offered.Value = passedValue{offered.Value, f, p}
	if name != f.Name {
		placeholder, _ := flag.UnquoteUsage(f)
		offered.Usage = "the same `" + placeholder + "` as --" + f.Name
	}
	cmd.Flags().AddFlag(offered)
	return offered
}

// A passedValue has the other program check a value, so that a bad one is
// refused before anything runs, and keeps it.
type passedValue struct {
	pflag.Value
	flag *flag.Flag
	to   passed
}

func (v passedValue) Set(value string) error {
	if err := v.Value.Set(value); err != nil {
		return err
	}
	earlier, given := v.to[v.flag.Name]
	if given && (strings.Contains(v.flag.Usage, "`list`") || strings.Contains(v.flag.Usage, "comma-separated")) {
		value = earlier + "," + value
	}
	v.to[v.flag.Name] = value
	return nil
}

// hide takes flags out of cmd's help. They still work.
func hide(cmd *cobra.Command, names ...string) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Hidden = f.Hidden || slices.Contains(names, f.Name) })
}

// showOnly takes all other flags out of cmd's help.
func showOnly(cmd *cobra.Command, names ...string) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) { f.Hidden = !slices.Contains(names, f.Name) })
}
