package scoring_test

import (
	"fmt"
	"log"

	"github.com/extractbench/extractbench/scoring"
)

func Example() {
	truth := "# Pump care\n\nChange the oil every 500 hours.\n\nStore it at -5 degrees.\n"
	output := "**Pump care**\n\nChange the oil every 500 hours.\n\nStore it at 5 degrees.\n"

	r, err := scoring.Score(scoring.Normalized, scoring.Truth{Markdown: &truth}, scoring.Output{Content: output})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("text %.3f, numbers %.3f, layout %.3f, quality %.3f\n", r.Text, r.Numeric, *r.Layout, r.Quality)
	fmt.Println("lost numbers:", r.LostNumbers)
	for _, pair := range r.CrossKind {
		fmt.Printf("%q: %s became %s\n", pair.Truth.Text, pair.Truth.Kind, pair.Output.Kind)
	}
	// Output:
	// text 0.923, numbers 0.500, layout 0.639, quality 0.753
	// lost numbers: [{-5 1}]
	// "Pump care": heading1 became paragraph
}

func ExampleTokens() {
	fmt.Println(scoring.Tokens(scoring.Output{Content: "The **ﬁnal** [pay-out](https://example.org): −$1,250.50"}))
	// Output: [the final payout $ -1250.5]
}
