package rdb

import (
	"bytes"
	"errors"
	"strconv"
)

// Absent marks a field of [KeyInfo] that the file does not give.
const Absent = -1

// KeyInfo is everything a file says about a key apart from its value.
type KeyInfo struct {
	Name        []byte // valid until the next key
	Type        Type
	HasDeadline bool
	Deadline    int64 // Unix milliseconds
	IdleSeconds int64 // or Absent
	Frequency   int   // or Absent
}

// A Handler receives a file's records in order. An error from it stops the reading.
type Handler interface {
	Aux(name, value string)
	Function(source []byte) error
	SelectDB(index uint64) error
	// ResizeDB announces about how many keys the selected database will get.
	ResizeDB(keys int)
	// Key must read the key's value from d.
	Key(d *Decoder, key *KeyInfo) error
}

// minRecordSize is that of a key with a one-byte name and an empty string.
const minRecordSize = 4

// HasMagic reports whether a file that begins with prefix claims to be in this format.
func HasMagic(prefix []byte) bool {
	return bytes.HasPrefix(prefix, []byte("REDIS")) || bytes.HasPrefix(prefix, []byte("VALKEY"))
}

// ReadFile reads a whole file, from header to checksum. An error is an [*Error].
func (d *Decoder) ReadFile(handler Handler) error {
	d.readHeader()
	key := KeyInfo{Name: []byte{}, IdleSeconds: Absent, Frequency: Absent}
	for {
		op := d.Byte()
		if d.err != nil {
			return d.err
		}
		switch {
		case op < opKeyMetadata:
			key.Type = Type(op)
			d.readKey(handler, &key)
			key = KeyInfo{Name: key.Name, IdleSeconds: Absent, Frequency: Absent}
		case op == opDeadline:
			key.HasDeadline, key.Deadline = true, d.Millis()
		case op == opDeadlineSecs:
			key.HasDeadline, key.Deadline = true, int64(int32(d.littleEndian(4)))*1000
		case op == opIdle:
			key.IdleSeconds = int64(min(d.Uint(), 1<<32))
		case op == opFrequency:
			key.Frequency = int(d.Byte())
		case op == opEOF:
			d.readChecksum()
			return d.err
		default:
			d.readDirective(op, handler)
		}
	}
}

func (d *Decoder) readHeader() {
	header := d.Raw(len("REDIS0011"))
	if !HasMagic(header) {
		d.Failf("not an RDB file")
		return
	}
	digits, isRedis := bytes.CutPrefix(header, []byte("REDIS"))
	version, err := strconv.Atoi(string(bytes.TrimPrefix(digits, []byte("VALKEY"))))
	d.Version = Version(version)
	if err != nil || !d.Version.readable() || isRedis == (d.Version == versionValkey) {
		d.Failf("cannot read RDB version %q", header)
	}
}

func (d *Decoder) readKey(handler Handler, key *KeyInfo) {
	if key.Name = append(key.Name[:0], d.String()...); d.err != nil {
		return
	}
	if d.Fail(handler.Key(d, key)); d.err != nil {
		if located, _ := errors.AsType[*Error](d.err); located.Key == nil {
			located.Key = key.Name
		}
	}
}

// readDirective reads a record that is not about one key.
func (d *Decoder) readDirective(op byte, handler Handler) {
	switch {
	case op == opSelectDB:
		if index := d.Uint(); d.err == nil {
			d.Fail(handler.SelectDB(index))
		}
	case op == opResizeDB:
		if keys, _ := d.Uint(), d.Uint(); d.err == nil {
			handler.ResizeDB(d.Reservable(keys, minRecordSize))
		}
	case op == opAux:
		if name, value := string(d.String()), string(d.String()); d.err == nil {
			handler.Aux(name, value)
		}
	case op == opFunction:
		if source := d.String(); d.err == nil {
			d.Fail(handler.Function(source))
		}
	case op == opSlotInfo: // a cluster slot's number and sizes
		_, _, _ = d.Uint(), d.Uint(), d.Uint()
	case op == opModuleAux:
		d.failOnModule()
	case op == opFunctionDraft:
		d.Fail(ErrDraftFunction)
	case op == opSlotImport && d.Version == versionValkey:
		d.Failf("the file was saved during a slot migration, and there is no cluster mode")
	default:
		d.Failf("a key carries a module's metadata, and modules are not supported")
	}
}

// failOnModule reads a module type's identifier, which packs nine letters and
// a ten-bit revision, to name what is missing.
func (d *Decoder) failOnModule() {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	id := d.Uint()
	var name [9]byte
	for i := range name {
		name[i] = alphabet[id>>(58-6*i)&63]
	}
	d.Failf("the module type %q is not supported", name)
}

func (d *Decoder) readChecksum() {
	if d.Version < versionChecksum {
		return
	}
	computed := d.sum()
	if stored := d.littleEndian(8); stored != 0 && stored != computed { // zero: written with rdbchecksum off
		d.Failf("wrong checksum: the file says %016x, its contents give %016x", stored, computed)
	}
}
