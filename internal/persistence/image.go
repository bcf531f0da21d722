package persistence

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"goredis/internal/keyspace"
	"goredis/internal/rdb"
)

// An Image is the contents of an RDB file, apart from the server's databases.
type Image struct {
	// Aux holds the file's named facts, such as repl-id.
	Aux map[string]string

	load        *load
	store       *keyspace.Store
	tables      map[int]*keyspace.Filler // by database
	selected    *keyspace.Filler
	keepExpired bool
	functions   [][]byte
	install     func() // the functions
}

// readImage reads a file from source, and returns the decoder for what may follow.
func (l *load) readImage(source io.Reader, size int64, keepExpired bool) (*Image, *rdb.Decoder, error) {
	m := l.manager
	image := &Image{
		Aux: map[string]string{}, load: l, store: m.Store, tables: map[int]*keyspace.Filler{},
		keepExpired: keepExpired, install: func() {},
	}
	d := rdb.NewDecoder(source, size)
	d.Pause = l.pause
	image.selectTable(0)
	err := d.ReadFile(imageReader{image, d})
	if repeat := image.flush(d.Offset()); err == nil {
		err = repeat
	}
	if err == nil && m.Functions != nil {
		image.install, err = m.Functions.Stage(image.functions)
	} else if err == nil && len(image.functions) > 0 {
		err = errors.New("functions are not supported")
	}
	if err != nil {
		image.discard()
		return nil, nil, err
	}
	return image, d, nil
}

// replace puts the image in place of the server's keys and functions.
func (image *Image) replace() {
	for i, db := range image.store.DBs {
		if t := image.tables[i]; t != nil {
			db.Install(t.Table())
		} else if db.Len() > 0 {
			db.Flush()
		}
	}
	image.tables = nil
	image.install()
}

func (image *Image) discard() {
	for _, t := range image.tables {
		image.store.DiscardTable(t.Table())
	}
	image.tables = nil
}

func (image *Image) selectTable(index int) {
	if image.tables[index] == nil {
		image.tables[index] = image.store.NewFiller()
	}
	image.selected = image.tables[index]
}

// flush completes the selected table, whose last key ends at or before offset.
func (image *Image) flush(offset int64) error {
	if e := image.selected.Flush(); e.Exists() {
		return &rdb.Error{Offset: offset, Key: bytes.Clone(e.Key()), Cause: errors.New("the key appears twice")}
	}
	return nil
}

// imageReader is an image as the decoder sees it.
type imageReader struct {
	*Image
	decoder *rdb.Decoder
}

func (r imageReader) Aux(name, value string) {
	const maxFields = 64 // Redis 6 keeps every script in a field of its own
	if len(r.Image.Aux) < maxFields {
		r.Image.Aux[name] = value
	}
}

func (r imageReader) Function(source []byte) error {
	r.functions = append(r.functions, bytes.Clone(source))
	return nil
}

func (r imageReader) SelectDB(index uint64) error {
	if index >= uint64(len(r.store.DBs)) {
		return fmt.Errorf("database %d is out of range: start with a higher value of databases", index)
	}
	defer r.selectTable(int(index))
	return r.flush(r.decoder.Offset())
}

func (r imageReader) ResizeDB(keys int) { r.selected.Table().Dict().Reserve(keys) }

func (r imageReader) Key(d *rdb.Decoder, key *rdb.KeyInfo) error {
	m := r.load.manager
	if r.selected.Full() {
		if err := r.flush(d.Offset()); err != nil {
			return err
		}
	}
	value, found := d.Value(r.store.Env, key.Type, len(key.Name))
	if !found {
		return nil
	}
	deadline := keyspace.NoDeadline
	if key.HasDeadline {
		deadline = max(key.Deadline, 0)
	}
	if key.HasDeadline && deadline < r.store.Now && !r.keepExpired {
		value.Detached(r.store.Env).Discard()
		m.keysExpired++
		return nil
	}
	e := r.selected.Add(key.Name, value, deadline)
	r.store.RestoreAccess(e, key.IdleSeconds, int64(key.Frequency))
	m.keysLoaded++
	return r.load.delay()
}

// LoadFromMaster reads a replica's full copy in slices, and only if all of it is
// sound puts it in place of the server's data. Until then the old data is
// served. source must end where the file does, and holds size bytes, or -1 if
// that is not known. No snapshot begins meanwhile. done gets the file's named
// facts. To cancel, close the source.
func (m *Manager) LoadFromMaster(source io.Reader, size int64, done func(aux map[string]string, err error)) {
	if m.Loading() {
		done(nil, errLoadRunning)
		return
	}
	var aux map[string]string
	m.startLoad(size, func(l *load) error {
		input := l.readAhead(source)
		defer input.Close()
		image, _, err := l.readImage(input, size, true)
		if err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, input); err != nil {
			image.discard()
			return err
		}
		m.cancelFileJob(errors.New("the master has sent a full copy"))
		image.replace()
		aux = image.Aux
		m.restartLog()
		return nil
	}, func(err error) { done(aux, err) })
}
