package metrics

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// collector turns the text of INFO into metrics, so that the two cannot disagree.
// INFO does not say which of its numbers only grow, so the metrics are untyped.
type collector struct {
	info   func() []byte
	record *regexp.Regexp
}

func newCollector(info func() []byte) collector {
	return collector{info, regexp.MustCompile(`^(?:(cmdstat|errorstat|latency_percentiles_usec)_(.*)|(db|slave)(\d+))$`)}
}

// Describe announces nothing, as the fields come and go.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (c collector) Collect(out chan<- prometheus.Metric) {
	labelFields := []string{"redis_version", "goredis_version", "redis_git_sha1", "run_id", "role", "maxmemory_policy"}
	identity := prometheus.Labels{}
	for line := range strings.SplitSeq(string(c.info()), "\r\n") {
		name, value, isField := strings.Cut(line, ":")
		switch record := c.record.FindStringSubmatch(name); {
		case !isField, strings.HasPrefix(name, "master_replid"): // an ID can happen to look like a number
		case slices.Contains(labelFields, name):
			identity[name] = value
		case record != nil:
			emitRecord(out, record[1]+record[3], record[2]+record[4], value)
		default:
			emit(out, strings.ReplaceAll(name, "-", "_"), value, nil)
		}
	}
	emit(out, "instance_info", "1", identity)
}

// emitRecord gives a metric for each part of a field such as "db0:keys=1,expires=0".
func emitRecord(out chan<- prometheus.Metric, family, member, parts string) {
	label := map[string]string{"db": "db", "slave": "replica", "errorstat": "code", "cmdstat": "command"}[family]
	for part := range strings.SplitSeq(parts, ",") {
		name, value, _ := strings.Cut(part, "=")
		if family == "latency_percentiles_usec" {
			emit(out, family, value, prometheus.Labels{"command": member, "percentile": strings.TrimPrefix(name, "p")})
		} else {
			emit(out, family+"_"+name, value, prometheus.Labels{label: member})
		}
	}
}

// emit gives a metric if the value is a number or a status.
func emit(out chan<- prometheus.Metric, name, value string, labels prometheus.Labels) {
	switch value {
	case "ok", "up":
		value = "1"
	case "err", "down":
		value = "0"
	}
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	if err != nil {
		return
	}
	desc := prometheus.NewDesc("goredis_"+name, "From INFO.", nil, labels)
	metric, err := prometheus.NewConstMetric(desc, prometheus.UntypedValue, number)
	if err != nil {
		metric = prometheus.NewInvalidMetric(desc, err)
	}
	out <- metric
}
