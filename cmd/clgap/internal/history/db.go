// Package history keeps runs in one SQLite file: each run's results.jsonl
// whole, and beside it the few figures that trends are made from.
package history

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// DefaultFile is the history's name where none is given.
const DefaultFile = "clgap-history.db"

const (
	// applicationID marks a history in SQLite's file header. It reads "clgp".
	applicationID = 0x636c6770
	// version is that of the schema. A release that raises it must still open testdata/v1.db.
	version = 1
)

const schema = `
CREATE TABLE runs (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	digest    TEXT NOT NULL UNIQUE, -- SHA-256 of results.jsonl
	started   INTEGER NOT NULL,     -- microseconds since 1970
	commit_id TEXT NOT NULL,
	device    TEXT NOT NULL,
	driver    TEXT NOT NULL,
	compilers TEXT NOT NULL,
	variants  INTEGER NOT NULL,
	failed    INTEGER NOT NULL
);
CREATE TABLE journals (
	run  INTEGER PRIMARY KEY REFERENCES runs,
	gzip BLOB NOT NULL -- of results.jsonl
);
CREATE TABLE variants (
	id       INTEGER PRIMARY KEY,
	variant  TEXT NOT NULL,
	device   TEXT NOT NULL, -- empty for a build
	target   TEXT NOT NULL,
	kernel   TEXT NOT NULL,
	params   TEXT NOT NULL,
	compiler TEXT NOT NULL,
	flags    TEXT NOT NULL,
	UNIQUE (variant, device)
);
CREATE TABLE points (
	run       INTEGER NOT NULL REFERENCES runs,
	variant   INTEGER NOT NULL REFERENCES variants,
	status    TEXT NOT NULL,
	time_ns   REAL,
	ratio     REAL,
	registers INTEGER,
	spills    INTEGER,
	occupancy INTEGER,
	toolchain TEXT NOT NULL,
	binary    TEXT NOT NULL, -- the start of a digest, as are the next two
	inputs    TEXT NOT NULL,
	launch    TEXT NOT NULL,
	PRIMARY KEY (run, variant)
) WITHOUT ROWID;`

// A DB is an open history. Several processes may use one file at once.
type DB struct {
	path string
	sql  *sql.DB
}

// Open opens the history at path, which must exist.
func Open(path string) (*DB, error) { return open(path, false) }

// Create opens the history at path, and makes it if there is none.
func Create(path string) (*DB, error) { return open(path, true) }

func open(path string, create bool) (*DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	mode := "rw" // a reader, too, may have to roll back what a killed writer left
	switch err := checkHeader(path); {
	case errors.Is(err, fs.ErrNotExist) && create:
		mode = "rwc"
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no history at %s; start one with `clgap history add DIR`, "+
			"or name another with --history", path)
	case err != nil:
		return nil, err
	}
	// The default rollback journal, unlike a write-ahead log, leaves one file
	// to copy. A writer takes its lock at the start, where it can wait for it.
	query := "mode=" + mode + "&_txlock=immediate&_pragma=busy_timeout(120000)"
	source := url.URL{Scheme: "file", Path: absolute, RawQuery: query}
	handle, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db := &DB{path, handle}
	if err := db.prepare(); err != nil {
		return nil, errors.Join(db.wrapError(err), handle.Close())
	}
	return db, nil
}

// checkHeader refuses a foreign file before SQLite can recover or replace it.
// An empty file is a history that its first writer has not yet filled.
func checkHeader(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	header, err := io.ReadAll(io.LimitReader(f, 72))
	if err != nil {
		return fmt.Errorf("%w; give --history a file", err)
	}
	isHistory := len(header) == 72 && string(header[:16]) == "SQLite format 3\x00" && string(header[68:]) == "clgp"
	if len(header) > 0 && !isHistory {
		return fmt.Errorf("%s is not a clgap history, and is left as it is; name another file with --history", path)
	}
	return nil
}

// prepare checks the schema's version, and gives a new file its tables.
func (db *DB) prepare() error {
	var found int
	if err := db.sql.QueryRow("PRAGMA user_version").Scan(&found); err != nil {
		return err
	}
	if found > version {
		return fmt.Errorf("a newer clgap wrote this history (version %d; this one reads %d); upgrade clgap",
			found, version)
	}
	if found == version {
		return nil
	}
	return db.write(func(tx *sql.Tx) error {
		// Another writer may have been first.
		if err := tx.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found != 0 {
			return err
		}
		_, err := tx.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d",
			schema, applicationID, version))
		return err
	})
}

// write runs change in a transaction.
func (db *DB) write(change func(*sql.Tx) error) error {
	tx, err := db.sql.Begin()
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite has often done so itself, and then this fails
		return err
	}
	return tx.Commit()
}

// each scans every row of a query into the fields, and calls visit.
func (db *DB) each(query string, fields []any, visit func()) error {
	rows, err := db.sql.Query(query)
	if err != nil {
		return db.wrapError(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return db.wrapError(err)
		}
		visit()
	}
	return db.wrapError(rows.Err())
}

// wrapError adds the file's name to an error, and a remedy if the error is SQLite's.
func (db *DB) wrapError(err error) error {
	if err == nil {
		return nil
	}
	remedy := ""
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		switch cause.Code() & 0xff {
		case codes.SQLITE_BUSY:
			remedy = "; another program has held it for two minutes, so try again when that has ended"
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
			remedy = "; restore it from a copy, or add the runs' folders to a new file"
		case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_FULL, codes.SQLITE_IOERR:
			remedy = "; see that it and its folder can be written, and that the disk has room"
		}
	}
	return fmt.Errorf("%s: %w%s", db.path, err, remedy)
}

// Close closes the file.
func (db *DB) Close() error { return db.sql.Close() }
