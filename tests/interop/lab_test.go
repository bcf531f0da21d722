//go:build interop

package interop

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"goredis/internal/lab"
	"goredis/internal/testkit"
)

// drawnAtEachStep has, for each step of each lesson, checks of what its paragraph says.
var drawnAtEachStep = map[string][][]string{
	"Strings and sds": {
		{".encoding => int", ".payload .byte => e8|03|00|00|00|00|00|00"},
		{".byte.changed => 14|05"},
		{".encoding => embstr", ".byte => 05|68h|65e|6cl|6cl|6fo"},
		{".conversion b => embstr → raw sds", "figcaption => sds12 bytes in use of 25"},
		{"figcaption => sds37 bytes in use of 77"},
		{"figcaption => sds38 bytes in use of 77", ".header.changed .caption => len38"},
		{".bit.set => 1|1", "figcaption => bitmap24 bits, 2 set on this page"},
	},
	"Listpack": {
		{".entry .label b => \"fig\"|\"plum\"", ".header .byte => 12|00|00|00|02|00"},
		{".entry.fresh .code .bytes => 07|c3e8|f2a08601"},
		{".entry.fresh .label b => \"kiwi\"", ".changed .caption => size34|count6"},
		{".entry .label span => name|value|name|value"},
		{".conversion => listpack → hashtableIt has 65 bytes in a name or value, and hash-max-listpack-value allows 64."},
		{".encoding => hashtable", ".is-gone => 1 part no longer here"},
	},
	"Ziplist's cascade": {
		{".ziplist [data-name=prevlen] b => 0|5", ".listpack [data-name=backlen] b => 4|5"},
		{"[data-name=prevlen] b => 0|253|253|253"},
		{"[data-name=prevlen].changed b => 303|257|257|257", ".cascade em => cascade 1|cascade 2|cascade 3|cascade 4", ".listpack .entry .changed =>"},
		{"[data-name=prevlen] .bytes => 00|fefd000000|fe01010000|fe01010000"},
	},
	"Intset upgrades": {
		{".payload .bytes => 0200|0700|0d00"},
		{".field.payload b => 2|5|7|13", ".fresh b => 5"},
		{".conversion b => 16-bit intset → 32-bit intset", ".payload.changed .bytes => 02000000|05000000|07000000|0d000000"},
		{".conversion b => 32-bit intset → 64-bit intset"},
		{"figcaption => intset4 members in 40 bytes"},
		{".conversion b => 64-bit intset → listpack"},
	},
	"Quicklist": {
		{".encoding => listpack", ".gauge span => 4 of 4 elements|19 of 8,192 bytes"},
		{".conversion b => listpack → quicklist", `.values => "a""b""c""d"|"e""f""g""h"|"i""j""k""l"`},
		{`.values => "a""b""c""d"|"e""f"|"NEW""g""h"|"i""j""k""l"`},
		{".compressed .label b => node 1|node 2|node 3"},
		{"figcaption b => node 2|listpack", ".entry .label span => 0|1|2|3"},
		{".conversion b => quicklist → listpack"},
	},
	"Rehash and SCAN": {
		{".table .label => table 08 buckets"},
		{".table .label => table 08 buckets, emptying|table 116 buckets, filling"},
		{".moved .slot span => 0"},
		{".scanned .slot b => 000|0000|1000", ".bucket:has(.cursor) .slot b => 100|0100"},
		{".scanned .slot b => 000|100|0000|0100|1000|1100"},
		{".table .label => table 016 buckets", ".scanned .slot b => 0000|0100|1000|1100"},
		{".scanned .slot b => 0000|0010|0100|0110|1000|1010|1100"},
	},
	"Skiplist ranks": {
		{".entry .label b => \"ada\"|10|\"bob\"|20|\"cy\"|30|\"dee\"|40"},
		{".conversion => listpack → skiplistIt has 5 members, and zset-max-listpack-entries allows 4."},
		{".tower.fresh .name => fay|gus|hal|ivy|jo|kim|lee"},
		{".sought .name => kim", ".link.taken text => 5|2|1|1|1"},
		{".tower.fresh .name => new", ".link.changed text => 3"},
	},
	"HyperLogLog": {
		{".field .caption => magic|encoding|unused|count|XZERO|VAL|XZERO"},
		{".field.fresh .caption => XZERO|VAL|XZERO"},
		{".changed .caption => count2"},
		{".why h3 => Why sparse HyperLogLog"},
		{".conversion b => sparse HyperLogLog → dense HyperLogLog"},
		{"figcaption => registers8,011 of 16,384 are not zero|registers by valuethe estimate is 10,992|dense bytes12,304 bytes"},
	},
	"Geohash": {
		{`figure:first-child figcaption => "Paris"score 3663832779122514, geohash u09tvw0f640`},
		{".halving:nth-child(-n+4) .chosen => 11|01|00|00", ".pair:nth-child(-n+8) .changed =>", ".pair:nth-child(9) .changed => 0"},
		{".halving:first-child .chosen => 10"},
		{`.entry .label b => "Sydney"|3252046221964352|"Versailles"|3663818915512959|"Paris"|3663832779122514`},
		{"#log > :last-child pre => 1) 1) \"Paris\"\n   2) \"0.0000\"\n2) 1) \"Versailles\"\n   2) \"17.2485\""},
	},
	"Streams and rax": {
		{".entry .label b => 1000-0|1005-0", "[data-name='ms delta'] b => 0|5"},
		{".leaf code => 1000-0|1020-0|2000-0"},
		{".leaf.taken code => 1020-0", "[data-name=flags] b => 2|2|0"},
		{".dead.changed b => 1005-0"},
		{`.pending => 1000-0"ada" ×1|1010-0"ada" ×1|1020-0"bob" ×1`},
		{`.pending => 1010-0"bob" ×2|1020-0"bob" ×1`},
	},
}

func TestLabInChromium(t *testing.T) {
	browser := startChromium(t)
	for name, test := range map[string]func(*testing.T, labPage){
		"lessons": walkLessons, "controls": useControls, "text": keepTextAsText, "big keys": drawBigKeys,
	} {
		t.Run(name, func(t *testing.T) { test(t, openLab(t, browser)) })
	}
}

func walkLessons(t *testing.T, p labPage) {
	p.review("welcome")
	lessons, err := lab.Lessons()
	testkit.Must(t, err)
	for i, lesson := range lessons {
		steps := drawnAtEachStep[lesson.Title]
		if len(steps) != len(lesson.Steps) {
			t.Fatalf("%s has %d steps, and checks for %d", lesson.Title, len(lesson.Steps), len(steps))
		}
		for step, checks := range steps {
			p.click("#lesson .primary")
			name := fmt.Sprintf("lesson-%02d-%d", i+1, step+1)
			p.expect(name, append(checks, ".failed =>", fmt.Sprintf("#lesson h2 => %s%d of %d", lesson.Title, step+1, len(steps)))...)
			p.review(name)
		}
	}
	p.click("#lesson .back")
	p.expect("a step back", drawnAtEachStep["Streams and rax"][4]...)
}

func useControls(t *testing.T, p labPage) {
	p.run("RPUSH list hi")
	testkit.Must(t, p.element(".entry .code .byte").Hover())
	p.expect("pointing", "#tip strong => encoding: string, 6-bit length 2", "#tip p:first-of-type => Byte 6 is 0x82 = 130 = 10000010")
	p.review("tip")

	testkit.Must(t, p.page.Keyboard.Type(input.ArrowUp, input.Enter))
	p.settle()
	p.expect("history", `.entry .label b => "hi"|"hi"`)

	p.click("#thresholds summary")
	p.enter("[name=hash-max-listpack-entries]", "2")
	p.review("thresholds")
	p.click("#thresholds summary")
	p.run("REPEAT 2 HSET hash f{i} v", "HSET hash f3 v")
	p.expect("a threshold", ".conversion b => listpack → hashtable")

	p.run("RESTART", "REPEAT 5 SET key{i} v", "DBSIZE")
	p.expect("the database", ".table .label b => table 0|table 1")
	p.review("database")
	for p.texts("button.rehash") != "" {
		p.click("button.rehash")
	}
	p.expect("rehashing", ".table .label b => table 0")
	for p.click("button.scan"); p.texts("button.scan") != "Start a scan"; {
		p.click("button.scan")
	}
	p.expect("scanning", ".bucket:not(.scanned) =>")
	for key := range strings.SplitSeq(p.texts(".chip code"), "|") {
		if !strings.Contains(p.texts("#log pre"), key) {
			t.Errorf("the scan missed %s", key)
		}
	}

	p.run("CONFIG SET zset-max-listpack-entries 0", "ZADD z 1 a 2 b 3 \"c \\xff\"")
	p.click(".tower:last-child")
	p.expect("choosing a node", "figure + figure figcaption => search for \"c \\xff\"its rank is 2")
	p.enter("form.search input", "b")
	p.expect("tracing", ".sought .name => b", ".ahead =>")
	testkit.Must(t, p.element(".steps input").Type(input.Home))
	p.expect("replaying", ".link.taken =>", ".steps li:not(.ahead) =>")
}

func keepTextAsText(t *testing.T, p labPage) {
	const markup = `<img src=x>`
	p.run(`HSET "` + markup + `" 你好 "\x1b[31m\x00\xff"`)
	p.expect("a hash", `#summary h2 code => "`+markup+`"`, `.entry .label b => "你好"|"\x1b[31m\x00\x…`)
	p.review("text")
	p.run(`HGETALL "`+markup+`"`, `XADD s 1 "`+markup+`" 你好`, `XGROUP CREATE s "`+markup+`" 0`, `"`+markup+`"`)
	if found := p.eval(`() => document.querySelectorAll("img").length`); found != "0" {
		t.Errorf("%s images were made from text", found)
	}
	p.click("#keys button:nth-child(2)")
	p.expect("choosing the key", ".encoding => listpack")
}

func drawBigKeys(t *testing.T, p labPage) {
	for name, line := range map[string]string{
		"sds":       "SET sds {9000*ab}",
		"listpack":  "REPEAT 200 HSET listpack field:{i} {i}000",
		"intset":    "REPEAT 500 SADD intset {i}00",
		"quicklist": "REPEAT 400 RPUSH quicklist {i}{1000*x}",
		"dict":      "REPEAT 700 HSET dict field:{i} {70*v}",
		"skiplist":  "REPEAT 700 ZADD skiplist {i}.5 player:{i}",
		"stream":    "REPEAT 1500 XADD stream 17000000{i}-0 n {i}",
	} {
		p.run(line)
		first := p.texts("#picture")
		p.review("big-" + name)
		if p.click(".pager .next"); p.texts("#picture") == first {
			t.Errorf("%s: the second page is the first", name)
		}
		p.review("big-" + name + "-next")
	}
	p.run("SETBIT bitmap 100001 1")
	p.expect("a far bit", ".group:has(.set) .label => bits 100000–100007")
	p.run("INSPECT SEARCH skiplist player:500")
	p.expect("a far member", ".sought .note => #499")
	p.review("big-search")
	p.run("REPEAT 2 SADD emptied {i}", "DEL emptied")
	p.expect("a deleted key", ".empty => There is no key emptied.")
	p.run("FLUSHALL", `SET empty ""`, "BITCOUNT empty", "XGROUP CREATE none g $ MKSTREAM", "INSPECT SEARCH none 1", `SET broken "HYLL\x01{20*x}"`)
	p.expect("empty values", ".failed =>")
}
