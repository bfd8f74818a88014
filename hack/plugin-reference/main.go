// Command plugin-reference prints the plugin's page of the manual.
package main

import (
	"log"
	"os"

	"github.com/taintkeeper/taintkeeper/internal/plugin"
)

func main() {
	if err := plugin.WriteReference(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
