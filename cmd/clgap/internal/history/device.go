package history

import (
	"cmp"
	"database/sql"
	"errors"

	"github.com/clgap/clgap/suite/result"
)

// cardsTable lists the models that share a device name. It is made at its first
// use and leaves the schema's version alone, since a reader has no need of it.
const cardsTable = `
CREATE TABLE IF NOT EXISTS cards (
	id            INTEGER PRIMARY KEY,
	name          TEXT NOT NULL,
	board         TEXT NOT NULL,    -- empty if unknown
	compute_units INTEGER NOT NULL, -- 0 if unknown
	device        TEXT NOT NULL     -- what its runs are filed under
)`

// deviceOf returns the device name that a run is filed under. Times are compared only between runs with the
// same name, which is empty for a run that only builds.
func deviceOf(tx *sql.Tx, run *result.Run) (name string, err error) {
	d := run.Device
	if d.Kind == "none" {
		return "", nil
	}
	d.Name = cmp.Or(d.Name, "unnamed device")
	if name = d.Name; d.Board != "" || d.ComputeUnits != 0 {
		name, err = fileCard(tx, d)
	}
	if run.Method.ColdCache {
		name += " (cold cache)"
	}
	return name, err
}

// fileCard returns the name under which cards alike to d are filed. The first model of each name gets
// that name alone, and so continues the series of runs that record no board. Later models get longer names.
func fileCard(tx *sql.Tx, d result.Device) (name string, err error) {
	if _, err := tx.Exec(cardsTable); err != nil {
		return "", err
	}
	// What is unknown on either side matches, as in result.Device.Alike, and is filled in.
	err = tx.QueryRow(`
		UPDATE cards SET board = max(board, ?2), compute_units = max(compute_units, ?3)
		WHERE id = (SELECT min(id) FROM cards WHERE name = ?1
			AND (?2 = '' OR board IN ('', ?2)) AND (?3 = 0 OR compute_units IN (0, ?3)))
		RETURNING device`, d.Name, d.Board, d.ComputeUnits).Scan(&name)
	if errors.Is(err, sql.ErrNoRows) {
		err = tx.QueryRow(`
			INSERT INTO cards VALUES (NULL, ?1, ?2, ?3, iif(EXISTS (SELECT 1 FROM cards WHERE name = ?1), ?4, ?1))
			RETURNING device`, d.Name, d.Board, d.ComputeUnits, d.Model()).Scan(&name)
	}
	return name, err
}
