package aof

import (
	"slices"
	"time"
)

// SyncIfDue starts a sync if the policy calls for one.
func (l *Log) SyncIfDue(now time.Time) {
	if l.Policy == Always || l.Policy == EverySecond && now.Sub(l.lastSync) >= time.Second || len(l.retired) > 0 || l.mendIsDue(now) {
		l.Sync(now)
	}
}

func (l *Log) mendIsDue(now time.Time) bool {
	return l.replaced > 0 || len(l.damages) > 0 && !now.Before(l.nextMend)
}

// StopMending says that the files of any failed sync are of no more use.
func (l *Log) StopMending() { l.replaced = len(l.damages) }

// A syncJob is what one trip to the background does, in the order of its fields.
type syncJob struct {
	replaced []*damage
	damages  []*damage    // each is removed once it is mended
	retired  []*increment // each is removed once it is sealed
	file     *increment
}

func (job *syncJob) run() error {
	for _, d := range job.replaced {
		d.close()
	}
	for len(job.damages) > 0 && job.damages[0].mend() == nil {
		job.damages[0].close()
		job.damages = job.damages[1:]
	}
	for ; len(job.retired) > 0; job.retired = job.retired[1:] {
		if err := job.retired[0].Sync(); err != nil {
			return err
		}
		_ = job.retired[0].Close() // it is synced
	}
	if job.file == nil {
		return nil
	}
	return job.file.Sync()
}

// Sync starts a sync of what has been written, unless one is under way or
// there is nothing to do.
func (l *Log) Sync(now time.Time) {
	if l.syncing || len(l.retired) == 0 && (l.file == nil || l.written == l.synced) && !l.mendIsDue(now) {
		return
	}
	job := &syncJob{retired: l.retired, file: l.file}
	if l.mendIsDue(now) {
		job.replaced, job.damages = l.damages[:l.replaced], l.damages[l.replaced:]
	}
	taken, target := len(job.replaced)+len(job.damages), l.written
	var end mark
	if job.file != nil {
		end = job.file.written
	}
	l.syncing, l.sealing, l.retired, l.lastSync = true, len(l.retired) > 0, nil, now
	l.background(job.run, func(err error) {
		l.syncing, l.sealing = false, false
		closed := taken - len(job.damages)
		l.damages, l.replaced = l.damages[closed:], max(l.replaced-closed, 0)
		if len(job.damages) > 0 {
			l.nextMend = time.Now().Add(mendDelay)
		}
		if err != nil {
			l.fail(err, job.retired)
		} else if job.file != nil {
			job.file.synced, l.synced = end, target
		}
	})
}

// fail gives up every open file. That includes those retired while the sync ran:
// the file that failed may be among them, and must not be sealed as it is.
func (l *Log) fail(err error, unsealed []*increment) {
	d := &damage{increments: slices.Concat(unsealed, l.retired), acknowledged: l.promised > l.synced}
	if l.file != nil {
		d.increments, l.syncErr = append(d.increments, l.file), err
	}
	l.file, l.retired, l.damages, l.nextMend = nil, nil, append(l.damages, d), time.Time{}
}
