package explain

// Why says how a value came by its encoding, and what would end it.
type Why struct {
	// Form is the encoding, in finer steps than OBJECT ENCODING has: "16-bit intset".
	Form   string  `json:"form"`
	Reason string  `json:"reason"`
	Next   string  `json:"next"` // what happens when a gauge is passed
	Gauges []Gauge `json:"gauges,omitempty"`
}

// Gauge is a measure of a value, against the most that its encoding allows.
type Gauge struct {
	Measure string `json:"measure"`
	Used    int    `json:"used"`
	Limit   int    `json:"limit"`
	Setting string `json:"setting,omitempty"` // none if the limit is fixed
}

// Exceeded reports whether the measure is past the limit.
func (g Gauge) Exceeded() bool { return g.Used > g.Limit }

// NewGauge returns a gauge whose limit the named setting gives.
func NewGauge(measure string, used int, setting string, limit int) Gauge {
	return Gauge{Measure: measure, Used: used, Limit: limit, Setting: setting}
}
