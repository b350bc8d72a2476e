package adapters_test

import (
	"fmt"

	"github.com/extractbench/extractbench/adapters"
)

func ExampleCatalog() {
	frameworks, _ := adapters.Catalog("")
	for _, f := range frameworks {
		if f.Name == "pypdf" {
			fmt.Println(f.Formats, f.Output)
		}
	}
	// Output: [pdf] text
}
