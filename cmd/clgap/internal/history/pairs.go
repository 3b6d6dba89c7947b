package history

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/suite/result"
)

// pairsSchema is added to a history with its first pairs. Releases that do not know the table pass over it.
const pairsSchema = `
CREATE TABLE IF NOT EXISTS pairs (
	run     INTEGER NOT NULL REFERENCES runs,
	variant TEXT NOT NULL,
	since   INTEGER NOT NULL, -- when the earlier run started
	ratio   REAL NOT NULL,
	high    REAL NOT NULL,
	PRIMARY KEY (run, variant)
) WITHOUT ROWID;`

// readPairs returns, by variant, what `clgap compare --remeasure` has left in a run's folder about that run.
func readPairs(run *result.Run) (map[string]trend.Pair, error) {
	var comparison struct {
		Remeasured bool
		Old, New   struct{ Started time.Time }
		Rows       []struct {
			ID      string
			Verdict change.Kind
			Paired  bool
			Ratio   float64
			High    float64 `json:"ratio_high"`
		}
	}
	path := filepath.Join(run.Dir, spec.ComparisonFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil {
		err = json.Unmarshal(content, &comparison)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; remove it, or compare again", path, err)
	}
	pairs := map[string]trend.Pair{}
	for _, row := range comparison.Rows {
		switch {
		case !comparison.Remeasured || !comparison.New.Started.Equal(run.Started):
		case row.Verdict == change.Unchanged:
			pairs[row.ID] = trend.Pair{Since: comparison.Old.Started, Ratio: 1, High: 1}
		case row.Paired && row.Ratio > 0:
			pairs[row.ID] = trend.Pair{Since: comparison.Old.Started, Ratio: row.Ratio, High: row.High}
		}
	}
	return pairs, nil
}

func insertPairs(tx *sql.Tx, run int, pairs map[string]trend.Pair) (err error) {
	if len(pairs) > 0 {
		_, err = tx.Exec(pairsSchema)
	}
	for id, p := range pairs {
		if err == nil {
			_, err = tx.Exec("INSERT OR REPLACE INTO pairs VALUES (?, ?, ?, ?, ?)",
				run, id, p.Since.UnixMicro(), p.Ratio, p.High)
		}
	}
	return err
}

type pairKey struct {
	run     int
	variant string
}

func (db *DB) pairs() (map[pairKey]trend.Pair, error) {
	var (
		key         pairKey
		p           trend.Pair
		since, some int64
	)
	err := db.each("SELECT count(*) FROM sqlite_schema WHERE name = 'pairs'", []any{&some}, func() {})
	if err != nil || some == 0 {
		return nil, err
	}
	pairs := map[pairKey]trend.Pair{}
	return pairs, db.each("SELECT run, variant, since, ratio, high FROM pairs",
		[]any{&key.run, &key.variant, &since, &p.Ratio, &p.High}, func() {
			p.Since = time.UnixMicro(since)
			pairs[key] = p
		})
}
