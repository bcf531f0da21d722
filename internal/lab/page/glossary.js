// What each field is for, by the kind of structure that it is in.

const prefixCode = "Its leading bits say whether a string or an integer follows, and how long it is.";

/** @type {Record<string, Record<string, string>>} */
export const glossary = {
  cell: {
    tag: "The first byte after the key. It gives the type and encoding, and for an embstr the length too.",
    len: "The string's length.",
    data: "The value itself. An integer has its lowest byte first.",
  },
  sds: {
    len: "The bytes in use, so that the length is known without a scan and any byte may be stored.",
    alloc: "The bytes that the block has room for.",
    width: "The size of len and alloc. It sits just before the data, so the header can be found from there.",
    data: "The string itself.",
    spare: "Allocated but not in use. An append that fits here needs no new block.",
  },
  listpack: {
    size: "The whole block's size, lowest byte first. It leads straight to the last entry.",
    count: "The number of entries. At 65535 it means that they have to be counted.",
    encoding: prefixCode + " 0xxxxxxx is a small integer, and 10xxxxxx a short string.",
    data: "The string's own bytes.",
    backlen: "The size of this entry's encoding and data, read from the right when walking backwards.",
    end: "No entry starts with ff, so it marks the end.",
  },
  ziplist: {
    size: "The whole block's size, lowest byte first.",
    tail: "The offset of the last entry.",
    count: "The number of entries.",
    prevlen: "The size of the entry before: one byte under 254, otherwise fe and four more.",
    encoding: prefixCode,
    data: "The entry's own bytes.",
    end: "No entry starts with ff, so it marks the end.",
  },
  intset: {
    width: "The bytes in every member: 2, 4 or 8.",
    count: "The number of members.",
    member: "A signed integer, lowest byte first. Members are kept in ascending order.",
  },
  hll: {
    magic: "A HyperLogLog is a string, known by these four letters.",
    encoding: "0 is dense and 1 is sparse.",
    unused: "Reserved.",
    count: "The last estimate. Its top bit is set when a register has changed since.",
    ZERO: "00xxxxxx: a run of 1 to 64 zero registers.",
    XZERO: "01xxxxxx yyyyyyyy: a run of up to 16,384 zero registers.",
    VAL: "1vvvvvxx: a run of 1 to 4 registers that hold the same value, from 1 to 32.",
    registers: "Four registers of six bits, starting from the lowest bit of the first byte.",
  },
  quicklist: {
    data: "A compressed listpack, or one element too big to share a node.",
  },
  stream: {
    live: "How many of the node's entries are not deleted.",
    deleted: "How many of the node's entries are tombstones.",
    fields: "How many field names follow.",
    field: "A field's name, as a listpack entry.",
    value: "A field's value, as a listpack entry.",
    end: "A zero ends the master entry.",
    flags: "1 means deleted. 2 means that the fields are the master entry's, so their names are left out.",
    "ms delta": "The ID's milliseconds, less those of the node's first ID.",
    "seq delta": "The ID's sequence number, less that of the node's first ID.",
    length: "How many listpack entries this entry took, for walking backwards.",
  },
};
