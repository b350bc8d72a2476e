// Package example stands for another module's extractor. Its test file is all
// that such a module needs to benchmark and guard it.
package example

import (
	"context"
	"os"
	"strings"

	"golang.org/x/net/html"
)

// Extract returns the text of an HTML file, without its title.
func Extract(_ context.Context, path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	page, err := html.Parse(f)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for node := range page.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "title" {
			text.WriteString(node.Data)
		}
	}
	return text.String(), nil
}
