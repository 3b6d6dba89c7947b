package history

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A Finished is a complete run, read and compressed, that can be added to a history.
type Finished struct {
	run    *result.Run
	digest string
	packed []byte
	pairs  map[string]trend.Pair
}

// Load reads the run in dir, and refuses an unfinished one or a shard.
func Load(dir string) (*Finished, error) {
	path := filepath.Join(dir, spec.JournalFile)
	journal, _ := os.ReadFile(path) // Read has the better message
	run, err := result.Read(dir)
	if err != nil {
		return nil, err
	}
	if !run.Finished || len(run.Records) < len(run.Plan) {
		return nil, fmt.Errorf("the run in %s is unfinished (%d of %d variants); repeat the command that began it, "+
			"which goes on where it stopped, and add it then", dir, len(run.Records), len(run.Plan))
	}
	if s := run.Shard; s != nil && s.Count > 1 {
		return nil, fmt.Errorf("%s is only shard %d/%d of a run; join the shards with `clgap merge`, and add that",
			dir, s.Index, s.Count)
	}
	if again, err := os.ReadFile(path); err != nil || !bytes.Equal(again, journal) {
		return nil, errors.Join(err, fmt.Errorf("%s changed while it was read; add it when its run has ended", path))
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(journal)
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	pairs, err := readPairs(run)
	return &Finished{run, digest.Bytes(journal), packed.Bytes(), pairs}, err
}

// Add stores a run in one transaction, and returns its number. If commit is not empty, it
// replaces the run's own commit, even if the run was stored before.
func (db *DB) Add(f *Finished, commit string) (number int, isNew bool, err error) {
	err = db.write(func(tx *sql.Tx) error {
		err := tx.QueryRow("SELECT id FROM runs WHERE digest = ?", f.digest).Scan(&number)
		if isNew = errors.Is(err, sql.ErrNoRows); isNew {
			number, err = insert(tx, f)
		}
		if err == nil {
			err = insertPairs(tx, number, f.pairs)
		}
		if err == nil && commit != "" {
			_, err = tx.Exec("UPDATE runs SET commit_id = ? WHERE id = ?", commit, number)
		}
		return err
	})
	return number, isNew, db.wrapError(err)
}

func insert(tx *sql.Tx, f *Finished) (number int, err error) {
	run, failed := f.run, 0
	for _, rec := range run.Records {
		if trend.Fails(rec.Status) {
			failed++
		}
	}
	var compilers []string
	for _, c := range run.Compilers {
		if name := c.Name + ": " + c.Version; c.Version != "" && !slices.Contains(compilers, name) {
			compilers = append(compilers, name)
		}
	}
	device, err := deviceOf(tx, run)
	if err != nil {
		return 0, err
	}
	err = tx.QueryRow("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
		f.digest, run.Started.UnixMicro(), run.Commit, device, run.Device.Driver,
		strings.Join(compilers, "; "), len(run.Records), failed).Scan(&number)
	if err != nil {
		return 0, err
	}
	if _, err := tx.Exec("INSERT INTO journals VALUES (?, ?)", number, f.packed); err != nil {
		return 0, err
	}
	for i := range run.Records {
		if err := insertPoint(tx, number, device, run, &run.Records[i]); err != nil {
			return 0, err
		}
	}
	return number, nil
}

func insertPoint(tx *sql.Tx, number int, device string, run *result.Run, rec *result.Record) error {
	var variant int
	err := tx.QueryRow("SELECT id FROM variants WHERE variant = ? AND device = ?", rec.ID, device).Scan(&variant)
	if errors.Is(err, sql.ErrNoRows) {
		err = tx.QueryRow("INSERT INTO variants VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id", rec.ID, device,
			rec.Target, pin.Name(rec), wording.Params(rec.Params), rec.Compiler, wording.Flags(rec.Flags),
		).Scan(&variant)
	}
	if err != nil {
		return err
	}
	var ns, ratio *float64
	if rec.Status == result.OK && rec.Timing != nil {
		ns = &rec.Timing.MedianNS
		if rec.Comparison != nil {
			ratio = &rec.Comparison.Ratio
		}
	}
	r := cmp.Or(rec.Build.Resources, &result.Resources{})
	_, err = tx.Exec("INSERT OR REPLACE INTO points VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		number, variant, string(rec.Status), ns, ratio, r.Registers, r.Spills, r.Occupancy,
		pin.Tools(run, rec).Version, short(rec.Build.SHA256), short(rec.Build.Inputs), short(rec.Launch))
	return err
}

// short keeps enough of a digest to tell two runs apart.
func short(sum string) string { return sum[:min(len(sum), 16)] }
