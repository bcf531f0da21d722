package object

// Type is one of the six kinds of value that TYPE reports.
type Type uint8

// The types.
const (
	StringType Type = iota
	ListType
	SetType
	SortedSetType
	HashType
	StreamType
)

// String returns the name that TYPE gives.
func (t Type) String() string {
	return [...]string{"string", "list", "set", "zset", "hash", "stream"}[t]
}

// tag is a cell's first byte. Below tagInt it is the length of an embstr.
// From there on, its high half tells the type.
type tag uint8

// embstrRoom is what Redis can fit of key and value in one cache line.
const embstrRoom = 41

const (
	tagInt tag = embstrRoom + 1 + iota
	tagInline
	tagSDS // the first of the tags whose cell holds a link
)

const (
	tagListListpack tag = 0x30 + iota
	tagQuicklist
)

const (
	tagIntset tag = 0x40 + iota
	tagSetListpack
	tagSetDict
)

const (
	tagZsetListpack tag = 0x50 + iota
	tagSkiplist
)

const (
	tagHashListpack tag = 0x60 + iota
	tagHashListpackEx
	tagHashDict
	tagHashDictEx
)

const tagStream tag = 0x70

func (t tag) typ() Type { return Type(max(t>>4, 2) - 2) }

func (t tag) encoding() string {
	switch t {
	case tagInt:
		return "int"
	case tagInline, tagSDS:
		return "raw"
	case tagListListpack, tagSetListpack, tagZsetListpack, tagHashListpack:
		return "listpack"
	case tagHashListpackEx:
		return "listpackex"
	case tagQuicklist:
		return "quicklist"
	case tagIntset:
		return "intset"
	case tagSetDict, tagHashDict, tagHashDictEx:
		return "hashtable"
	case tagSkiplist:
		return "skiplist"
	case tagStream:
		return "stream"
	}
	return "embstr"
}
