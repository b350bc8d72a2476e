package repo_test

import (
	"fmt"

	"github.com/extractbench/extractbench/adapters/repo"
)

func ExampleCommit() {
	fmt.Println(repo.Commit{Hash: "5d41402abc4b2a76b9719d911017c592aaf4c61d", Modified: true})
	// Output: 5d41402+
}
