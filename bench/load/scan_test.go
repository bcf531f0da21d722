package load

import "testing"

func TestScanAcceptsRepliesSplitAnywhere(t *testing.T) {
	const replies = "+OK\r\n:12\r\n$4\r\n-\r\n*\r\n*2\r\n*1\r\n$0\r\n\r\n:0\r\n*0\r\n$1\r\nx\r\n"
	for cut := range len(replies) {
		s := scanner{expected: []Expect{Status(), Integer(12), Bulk(4), Array(2), Array(0), Bulk(1)}}
		rest, err := s.scan([]byte(replies[:cut]))
		if err != nil || s.done() {
			t.Fatalf("after %d bytes: done %v, %v", cut, s.done(), err)
		}
		if rest, err = s.scan(append(rest, replies[cut:]...)); err != nil || len(rest) > 0 || !s.done() {
			t.Errorf("cut at %d: left %q, done %v, %v", cut, rest, s.done(), err)
		}
	}
}

func TestScanRefusesErrorsAndMisses(t *testing.T) {
	for reply, expect := range map[string]Expect{
		"-ERR no\r\n":           Status(),
		"+OK\r\n+OK\r\n":        Status(),
		"+QUEUED\r\n":           Integer(0),
		":0\r\n":                Integer(1),
		":-1\r\n":               Integer(0),
		"$-1\r\n":               Bulk(0),
		"$1\r\nx\r\n":           Bulk(2),
		"*0\r\n":                Array(1),
		"*2\r\n:1\r\n$-1\r\n":   Array(2),
		"*1\r\n-WRONGTYPE \r\n": Array(1),
	} {
		s := scanner{expected: []Expect{expect}}
		if _, err := s.scan([]byte(reply)); err == nil {
			t.Errorf("%q was accepted", reply)
		}
	}
}
