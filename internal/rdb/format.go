package rdb

import "fmt"

// A Version numbers a revision of the format.
type Version int

// The versions that matter to reading and writing.
const (
	versionChecksum Version = 5 // the first with a checksum at the end

	// VersionPortable is Redis 7.2's, which every later Redis and Valkey reads.
	VersionPortable Version = 11
	// VersionFieldDeadlines is Redis 7.4's, which adds deadlines on hash fields.
	VersionFieldDeadlines Version = 12
	// VersionStreamProducers is Redis 8.6's, which adds idempotent stream producers.
	VersionStreamProducers Version = 13
	// VersionStreamReleases is Redis 8.8's, which adds entries released by XNACK.
	VersionStreamReleases Version = 14
	// VersionNewest is the last of Redis's versions that can be read.
	VersionNewest = VersionStreamReleases

	// versionValkey is Valkey 9's. It continues from version 11, and gives
	// type 22 and opcode 243 meanings of its own.
	versionValkey Version = 80
)

func (v Version) readable() bool {
	return v >= 1 && v <= VersionNewest || v == versionValkey
}

// A Type is the byte that opens a key's record and names its value's layout.
type Type byte

// The layouts of values.
const (
	TypeString                 Type = 0
	TypeList                   Type = 1
	TypeSet                    Type = 2
	TypeSortedSetText          Type = 3
	TypeHash                   Type = 4
	TypeSortedSet              Type = 5
	TypeModuleDraft            Type = 6
	TypeModule                 Type = 7
	TypeHashZipmap             Type = 9
	TypeListZiplist            Type = 10
	TypeSetIntset              Type = 11
	TypeSortedSetZiplist       Type = 12
	TypeHashZiplist            Type = 13
	TypeListQuicklistZiplists  Type = 14
	TypeStream1                Type = 15
	TypeHashListpack           Type = 16
	TypeSortedSetListpack      Type = 17
	TypeListQuicklist          Type = 18
	TypeStream2                Type = 19
	TypeSetListpack            Type = 20
	TypeStream3                Type = 21
	TypeHashDeadlinesDraft     Type = 22 // Redis 7.4's release candidates
	TypeHashDeadlinesValkey    Type = 22
	TypeHashListpackTimedDraft Type = 23
	TypeHashDeadlines          Type = 24
	TypeHashListpackTimed      Type = 25
	TypeStream4                Type = 26
	TypeStream5                Type = 27
	TypeArray                  Type = 28
)

// Opcodes share the type byte, counting down from 255.
const (
	opKeyMetadata   = 243 // Redis: a module's data on the next key
	opSlotImport    = 243 // Valkey: a slot migration under way
	opSlotInfo      = 244
	opFunction      = 245
	opFunctionDraft = 246
	opModuleAux     = 247
	opIdle          = 248
	opFrequency     = 249
	opAux           = 250
	opResizeDB      = 251
	opDeadline      = 252
	opDeadlineSecs  = 253
	opSelectDB      = 254
	opEOF           = 255
)

// The first byte of a length. Its top two bits choose the form.
const (
	length14    = 0x40
	length32    = 0x80
	length64    = 0x81
	stringInt8  = 0xc0
	stringInt16 = 0xc1
	stringInt32 = 0xc2
	stringLZF   = 0xc3
)

// An Error says where and why input could not be read.
type Error struct {
	Offset int64  // bytes read before the fault showed
	Key    []byte // the key being read, or nil
	Cause  error
}

func (e *Error) Error() string {
	if e.Key == nil {
		return fmt.Sprintf("offset %d: %v", e.Offset, e.Cause)
	}
	return fmt.Sprintf("offset %d, key %.200q: %v", e.Offset, e.Key, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }
