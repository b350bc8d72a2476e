package record_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/extractbench/extractbench/bench/record"
)

func TestRedactLeavesNoKeyAndChangesNothingShared(t *testing.T) {
	headers := map[string]any{"Authorization": "Bearer abcd-1234"}
	items := []record.Item{{Result: record.Result{Error: "refused hunter22"}}}
	c := record.Case{
		Options: map[string]any{"headers": headers, "url": "https://ann:hunter22@host.example/v1?api_key=k-5678&dpi=200", "max_tokens": 4096.0, "keywords": "tea"},
		Result:  record.Result{Error: "abcd-1234 and k-5678 are wrong"}, Items: items,
	}
	c.Redact()
	assert.Equal(t, map[string]any{
		"headers": map[string]any{"Authorization": "[secret]"}, "url": "https://ann:[secret]@host.example/v1?api_key=[secret]&dpi=200",
		"max_tokens": 4096.0, "keywords": "tea",
	}, c.Options)
	assert.Equal(t, []string{"[secret] and [secret] are wrong", "refused [secret]"}, []string{c.Error, c.Items[0].Error})
	assert.Equal(t, []any{"Bearer abcd-1234", "refused hunter22"}, []any{headers["Authorization"], items[0].Error})
}
