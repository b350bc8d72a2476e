// Package queries reads a queries file.
package queries

import (
	"cmp"
	_ "embed" // for the default queries
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/extractbench/extractbench/bench/search/internal/relevance"
	"github.com/extractbench/extractbench/fixtures/textfile"
)

// maxFile is the largest queries file, in MiB.
const maxFile = 64

//go:embed legal.json
var legal []byte

// A Query is one entry of a queries file.
type Query struct {
	// Name stands for the query in benchmark names, and is unique in its file.
	Name                     string
	Text, Category, Language string
	// Judgements is nil unless some document is relevant.
	Judgements relevance.Judgements
	// JudgedBy says where the judgements come from.
	JudgedBy string
	// Values holds the entry's further keys, for a backend's templates.
	Values map[string]json.RawMessage
}

// Legal returns the default queries: 16 on Polish and English law, unjudged.
func Legal() ([]Query, []string, error) { return Parse("legal.json", legal) }

// Load reads a queries file. Its notes say what was passed over.
func Load(path string) (queries []Query, notes []string, err error) {
	text, err := textfile.ReadJSON(path, maxFile)
	if err != nil {
		return nil, nil, err
	}
	return Parse(path, text)
}

// Parse is Load for valid JSON in memory.
func Parse(file string, text []byte) (queries []Query, notes []string, err error) {
	list := gjson.ParseBytes(text)
	if !list.IsArray() {
		return nil, nil, fmt.Errorf(`%s: want an array, such as ["a query"] or [{"query": "a query"}]`, file)
	}
	seen, names := map[[3]string]Query{}, map[string]bool{}
	var blank, repeated int
	for i, entry := range list.Array() {
		q, err := parseEntry(entry)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: $[%d]: %w", file, i, err)
		}
		key := [3]string{q.Text, q.Category, q.Language}
		switch first, again := seen[key]; {
		case strings.TrimSpace(q.Text) == "":
			blank++
		case again && reflect.DeepEqual(first, q):
			repeated++
		case again:
			return nil, nil, fmt.Errorf("%s: $[%d]: %q stands twice, with different keys; join the two, or give them different categories", file, i, q.Text)
		default:
			seen[key] = q
			q.Name = uniqueName(q.Text, names)
			queries = append(queries, q)
		}
	}
	if len(queries) == 0 {
		return nil, nil, fmt.Errorf("%s: the file holds no query", file)
	}
	if blank+repeated > 0 {
		notes = append(notes, fmt.Sprintf("%d blank and %d repeated queries of the queries file were left out", blank, repeated))
	}
	return queries, notes, nil
}

func parseEntry(entry gjson.Result) (q Query, err error) {
	switch {
	case entry.Type == gjson.String:
		q.Text = entry.Str
	case entry.IsObject():
		err = q.readKeys(entry)
	default:
		err = fmt.Errorf(`want a string or an object with "query", got %.40s`, entry.Raw)
	}
	q.Category, q.Language = cmp.Or(q.Category, "custom"), cmp.Or(q.Language, "unknown")
	return q, err
}

func (q *Query) readKeys(entry gjson.Result) (err error) {
	texts := map[string]*string{"query": &q.Text, "category": &q.Category, "language": &q.Language, "judged_by": &q.JudgedBy}
	q.Values = map[string]json.RawMessage{}
	var keys []string
	for written, value := range entry.ForEach {
		key := strings.ToLower(strings.TrimSpace(written.Str))
		if slices.Contains(keys, key) {
			return fmt.Errorf("%q stands twice; keep one", key)
		}
		switch text := texts[key]; {
		case value.Type == gjson.Null:
			continue
		case text != nil && value.Type != gjson.String:
			return fmt.Errorf("%q must be a string, got %.40s", key, value.Raw)
		case text != nil:
			*text = value.Str
		case key == "relevant":
			q.Judgements, err = parseJudgements(value)
			if err != nil {
				return err
			}
		default:
			q.Values[key] = json.RawMessage(value.Get("@ugly").Raw)
		}
		keys = append(keys, key)
	}
	if !slices.Contains(keys, "query") {
		return errors.New(`the object has no "query"`)
	}
	return nil
}

func parseJudgements(value gjson.Result) (relevance.Judgements, error) {
	judgements := relevance.Judgements{}
	ok := value.IsArray() || value.IsObject() && json.Unmarshal([]byte(value.Raw), &judgements) == nil
	if value.IsArray() {
		for _, id := range value.Array() {
			judgements[id.String()] = 1
			ok = ok && (id.Type == gjson.String || id.Type == gjson.Number)
		}
	}
	if !ok {
		return nil, fmt.Errorf(`"relevant" must list ids, as ["a", "b"], or give whole grades, as {"a": 2, "b": 1}; got %.40s`, value.Raw)
	}
	if judgements.Relevant() == 0 {
		judgements = nil
	}
	return judgements, nil
}

// uniqueName joins the first words of text with underscores, which need no
// escaping in a -bench pattern, and adds the name to taken.
func uniqueName(text string, taken map[string]bool) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	stem := cmp.Or(strings.TrimRight(fmt.Sprintf("%.40s", strings.Join(words, "_")), "_"), "query")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	taken[name] = true
	return name
}
