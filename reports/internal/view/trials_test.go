package view

import (
	"slices"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

func TestBadTrialsNameTheChoicesThatTheyShare(t *testing.T) {
	r := &Row{Record: result.Record{Search: &result.Search{Trials: []result.Trial{
		{Status: result.Timeout, Detail: "slow", Choices: map[string]string{"loops": "by-16", "level": "O1"}},
		{Status: result.Timeout, Detail: "slow", Choices: map[string]string{"loops": "by-16", "level": "O2"}},
		{Status: result.Wrong, Detail: "alone", Choices: map[string]string{"macro": "bad", "level": "O1"}},
		{Status: result.Crashed, Detail: "together", Choices: map[string]string{"macro": "good", "level": "O1"}},
		{Status: result.OK, Choices: map[string]string{"level": "O1"}},
		{Status: result.OK, Choices: map[string]string{"macro": "good"}},
	}}}}
	want := []Fact{
		{"2 bad trials", "timeout with loops=by-16: slow"}, {"1 bad trial", "wrong with macro=bad: alone"},
		{"1 bad trial", "crashed with level=O1, macro=good: together"},
	}
	if got := BadTrials(r); !slices.Equal(got, want) || len(r.Search.Trials[0].Choices) != 2 {
		t.Errorf("got %v from %v, want %v", got, r.Search.Trials, want)
	}
}
