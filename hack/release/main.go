// Release derives every way of installing Taintkeeper from config/. The Makefile runs it.
//
//	release generate   rewrites the generated files that are committed
//	release check      refuses a bad registry or version, before minutes are spent on compiling
//	release dist       turns built binaries into images, archives and manifests
//	release push       sends the images that dist made to their registry
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("write a command: generate, check, dist or push")
	}
	var o distOptions
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.StringVar(&o.root, "root", "../..", "The repository's root.")
	flags.StringVar(&o.out, "out", "", "The folder that dist writes and push reads.")
	flags.StringVar(&o.binaries, "binaries", "", "The folder of built programs, as OS/ARCH/NAME.")
	flags.StringVar(&o.registry, "registry", "", "Where the images will live, as HOST/PATH.")
	flags.StringVar(&o.version, "version", "", "The version, as v1.2.3.")
	flags.StringVar(&o.downloadURL, "download-url", "", "Where the plugin's archives will live.")
	flags.Func("image-platforms", "The operator's platforms, as OS/ARCH with spaces between.", fields(&o.imagePlatforms))
	flags.Func("plugin-platforms", "The plugin's platforms.", fields(&o.pluginPlatforms))
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	switch args[0] {
	case "generate":
		return generate(o.root)
	case "check":
		_, err := newRelease(o.registry, o.version)
		return err
	case "dist":
		return dist(o)
	case "push":
		return push(o.out)
	}
	return fmt.Errorf("unknown command %q: write generate, check, dist or push", args[0])
}

func fields(into *[]string) func(string) error {
	return func(text string) error {
		*into = strings.Fields(text)
		return nil
	}
}
