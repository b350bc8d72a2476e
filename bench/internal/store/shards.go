package store

import (
	"os"
	"path/filepath"

	"github.com/extractbench/extractbench/bench/record"
)

// ShardFolders returns the output folders of all shards that ever ran below dir.
func ShardFolders(dir string) (folders []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, record.ShardsFolder)) // Most runs have none.
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, record.ShardsFolder, entry.Name()))
		}
	}
	return folders
}

// Spent returns what the runs in these output folders have paid.
func Spent(dirs ...string) (sum float64, err error) {
	for _, dir := range dirs {
		account, err := OpenAccount(dir, 0, true)
		if err != nil {
			return 0, err
		}
		_, before := account.Spent()
		sum += before
	}
	return sum, nil
}
