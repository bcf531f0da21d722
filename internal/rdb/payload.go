package rdb

import (
	"bytes"
	"encoding/binary"
	"errors"

	"goredis/internal/crc64"
)

// A payload, as DUMP and FUNCTION DUMP give, is records followed by a
// two-byte version and the checksum of both.
const footerSize = 2 + 8

// Errors in payloads, with Redis's texts.
var (
	ErrFooter        = errors.New("DUMP payload version or checksum are wrong")
	ErrDraftFunction = errors.New("Pre-GA function format not supported")
	errNotFunction   = errors.New("given type is not a function")
	errFunctionData  = errors.New("Failed loading library payload")
)

// Footer makes a payload of everything written.
func (e *Encoder) Footer(version Version) {
	e.Buf = binary.LittleEndian.AppendUint16(e.Buf, uint16(version))
	e.Buf = binary.LittleEndian.AppendUint64(e.Buf, crc64.Update(0, e.Buf))
}

// OpenPayload checks a payload's footer and returns a decoder of its records.
func OpenPayload(payload []byte) (*Decoder, error) {
	if len(payload) < footerSize {
		return nil, ErrFooter
	}
	records, footer := payload[:len(payload)-footerSize], payload[len(payload)-footerSize:]
	version := Version(binary.LittleEndian.Uint16(footer))
	if !version.readable() || binary.LittleEndian.Uint64(footer[2:]) != crc64.Update(0, payload[:len(records)+2]) {
		return nil, ErrFooter
	}
	return NewBytesDecoder(records, version), nil
}

// DumpFunctions returns the payload that holds these function libraries.
func DumpFunctions(sources [][]byte) []byte {
	var e Encoder
	for _, source := range sources {
		e.Function(source)
	}
	e.Footer(VersionPortable)
	return e.Buf
}

// RestoreFunctions returns the sources of the libraries in a payload.
func RestoreFunctions(payload []byte) ([][]byte, error) {
	d, err := OpenPayload(payload)
	if err != nil {
		return nil, err
	}
	var sources [][]byte
	for len(d.Unread()) > 0 {
		switch d.Byte() {
		case opFunction:
			sources = append(sources, bytes.Clone(d.String()))
		case opFunctionDraft:
			return nil, ErrDraftFunction
		default:
			return nil, errNotFunction
		}
	}
	if d.Err() != nil {
		return nil, errFunctionData
	}
	return sources, nil
}
