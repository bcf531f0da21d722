package rdb

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"goredis/dict"
	"goredis/object"
	"goredis/zmalloc/zmalloctest"
)

func newEnv(tb testing.TB) *object.Env {
	env := object.NewEnv(dict.NewSeededEnv(zmalloctest.Heap(tb), 1))
	env.Limits.SetMaxListpackEntries, env.Limits.HashMaxListpackEntries, env.Limits.ZsetMaxListpackEntries = 20, 20, 20
	tb.Cleanup(func() {
		for env.Reclaim(1 << 20) {
		}
	})
	return env
}

// checkValue reads a value. One that is accepted must be sound, and must come
// back from what is written of it.
func checkValue(tb testing.TB, env *object.Env, d *Decoder, typ Type) {
	tb.Helper()
	for pass := range 2 {
		cell, found := d.Value(env, typ, 1)
		if !found {
			if pass > 0 {
				tb.Fatalf("what was written cannot be read: %v", d.Err())
			}
			return
		}
		o := cell.Detached(env)
		if err := o.Validate(); err != nil {
			tb.Fatalf("an unsound %s got in: %v", o.Encoding(), err)
		}
		e := Encoder{Compression: &Compression{MaxLen: 1 << 20}}
		typ = TypeOf(o)
		e.Value(o, typ)
		o.Free()
		d = NewBytesDecoder(e.Buf, typ.Version())
	}
}

// checker is a Handler that checks each value, and keeps its bytes as a seed.
type checker struct {
	tb     testing.TB
	env    *object.Env
	file   []byte
	values [][]byte
}

func (*checker) Aux(string, string)    {}
func (*checker) Function([]byte) error { return nil }
func (*checker) SelectDB(uint64) error { return nil }
func (*checker) ResizeDB(int)          {}

func (c *checker) Key(d *Decoder, key *KeyInfo) error {
	start := d.Offset()
	checkValue(c.tb, c.env, d, key.Type)
	c.values = append(c.values, append([]byte{byte(d.Version), byte(key.Type)}, c.file[start:d.Offset()]...))
	return nil
}

// samples returns real servers' files, and their values, each as a version, a type and its bytes.
func samples(tb testing.TB) (files, values [][]byte) {
	paths, _ := filepath.Glob("../../tests/durability/testdata/*/dump/dump.rdb")
	if len(paths) == 0 {
		tb.Fatal("no sample files")
	}
	values = [][]byte{
		[]byte("\x02\x09\x0c\x02\x01a\x01\x00v\x01b\x01\x007\xff"), []byte("\x01\x03\x02\x01a\x031.5\x01b\xfe"), []byte("\x01\x01\x02\x01a\xc0\x07"),
		[]byte("\x06\x0a\x10\x10\x00\x00\x00\x0d\x00\x00\x00\x02\x00\x00\x01a\x03\xf8\xff"), []byte("\x0c\x16\x01\x05\x01a\x01v"),
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		c := &checker{tb: tb, env: newEnv(tb), file: file}
		if err == nil {
			err = NewDecoder(iotest.OneByteReader(bytes.NewReader(file)), -1).ReadFile(c)
		}
		if err != nil {
			tb.Fatalf("%s: %v", path, err)
		}
		files = append(files, file)
		for _, value := range c.values {
			if Type(value[1]) != TypeString || len(value) > 20 {
				values = append(values, value)
			}
		}
	}
	return files, values
}

func checkSample(tb testing.TB, env *object.Env, sample []byte) {
	if len(sample) >= 2 {
		checkValue(tb, env, NewBytesDecoder(sample[2:], Version(sample[0])), Type(sample[1]))
	}
}

func TestDamagedValuesAreRefusedOrSound(t *testing.T) {
	_, values := samples(t)
	env, random := newEnv(t), rand.New(rand.NewPCG(1, 1))
	for _, value := range values {
		for range 40 {
			damaged := bytes.Clone(value)
			damaged[1+random.IntN(len(damaged)-1)] ^= 1 << random.IntN(8)
			checkSample(t, env, damaged)
			checkSample(t, env, value[:random.IntN(len(value))])
		}
	}
}

func FuzzValue(f *testing.F) {
	_, values := samples(f)
	for _, value := range values {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, sample []byte) { checkSample(t, newEnv(t), sample) })
}

func FuzzFile(f *testing.F) {
	files, _ := samples(f)
	for _, file := range files {
		f.Add(file[:600])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		_ = NewDecoder(bytes.NewReader(file), -1).ReadFile(&checker{tb: t, env: newEnv(t), file: file})
	})
}

func TestClaimedLengthsReserveLittle(t *testing.T) {
	const huge = "\x81\x00\x00\x00\x08\x00\x00\x00\x00"
	for _, value := range []string{huge + "\x01a", "\x01" + huge, "\x01\x02" + huge, "\xc3\x02" + huge + "\x00a", "\x00\x00\x00\x00\x00\x00\x00\x00" + huge} {
		for typ := range TypeArray {
			for _, size := range []int64{-1, int64(len(value))} {
				env, d := newEnv(t), NewDecoder(strings.NewReader(value), size)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				checkValue(t, env, d, typ)
				runtime.ReadMemStats(&after)
				if used := int(after.TotalAlloc-before.TotalAlloc) + env.Heap.Stats().Retained + env.Heap.Used(); used > 8<<20 {
					t.Errorf("type %d with %q took %d bytes", typ, value, used)
				}
			}
		}
	}
}

func TestStringsRoundTrip(t *testing.T) {
	texts := []string{"", "0", "-0", "01", "-128", "128", "-32769", "2147483647", "2147483648", strings.Repeat("ab", 11), strings.Repeat("long", windowSize)}
	for _, compression := range []*Compression{nil, {MaxLen: 1 << 30}} {
		for _, text := range texts {
			e := Encoder{Compression: compression}
			e.String([]byte(text))
			env := newEnv(t)
			cell, found := NewDecoder(bytes.NewReader(e.Buf), -1).Value(env, TypeString, 1)
			got := object.String{Object: cell.Detached(env)}
			if !found || string(got.Bytes(nil)) != text {
				t.Errorf("%.20q came back as %.20q", text, got.Bytes(nil))
			}
			got.Free()
		}
	}
}

func ExampleEncoder() {
	var e Encoder
	e.Byte(byte(TypeString))
	e.String([]byte("300"))
	e.Footer(VersionPortable)
	fmt.Printf("% x\n", e.Buf[:6])
	// Output: 00 c1 2c 01 0b 00
}
