package plain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextStaysText(t *testing.T) {
	assert.Equal(t, "a \ufffd[2Jb \ufffdc", Line("a\r\n\x1b[2Jb\t\u202ec"))
	assert.Equal(t, `\<b\>a\|b \[x\](y)`, Markdown("<b>a|b\n[x](y)"))
	assert.Equal(t, "'=1+1", Cell("\t=1+1"))
	assert.Equal(t, "memo.pdf", Cell("memo.pdf"))
}
