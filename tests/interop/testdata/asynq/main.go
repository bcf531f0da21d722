// This program runs delayed, retried and unique tasks through asynq. It is a
// module of its own to keep asynq out of the server's dependencies.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/hibiken/asynq"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	server := asynq.RedisClientOpt{Addr: "127.0.0.1:" + os.Args[1]}
	client := asynq.NewClient(server)
	must(client.Enqueue(asynq.NewTask("unique", []byte{0, 255}), asynq.Unique(time.Hour)))
	must(client.Enqueue(asynq.NewTask("urgent", nil), asynq.Queue("critical")))
	must(client.Enqueue(asynq.NewTask("delayed", nil), asynq.ProcessIn(time.Second)))
	flaky := must(client.Enqueue(asynq.NewTask("flaky", nil), asynq.Retention(time.Hour)))
	doomed := must(client.Enqueue(asynq.NewTask("doomed", nil), asynq.MaxRetry(0)))

	fmt.Println("restart")
	must(fmt.Scanln())

	if _, err := client.Enqueue(asynq.NewTask("unique", []byte{0, 255}), asynq.Unique(time.Hour)); !errors.Is(err, asynq.ErrDuplicateTask) {
		log.Fatalf("queueing a duplicate: %v", err)
	}
	runs := work(server, 7)
	if runs[0] != "urgent" {
		log.Fatalf("the critical queue did not go first: %q", runs)
	}
	slices.Sort(runs)
	if !slices.Equal(runs, []string{"delayed", "doomed", "flaky", "flaky", "flaky", "unique", "urgent"}) {
		log.Fatalf("ran %q", runs)
	}
	inspector := asynq.NewInspector(server)
	if task := must(inspector.GetTaskInfo("default", flaky.ID)); task.State != asynq.TaskStateCompleted || string(task.Result) != "done" {
		log.Fatalf("the flaky task is %+v", task)
	}
	if task := must(inspector.GetTaskInfo("default", doomed.ID)); task.State != asynq.TaskStateArchived {
		log.Fatalf("the doomed task is %+v", task)
	}
	if queue := must(inspector.GetQueueInfo("default")); queue.Processed != 6 || queue.Failed != 3 || queue.MemoryUsage == 0 {
		log.Fatalf("the queue is %+v", queue)
	}
}

// work runs a worker until it has been handed count tasks, and returns their types.
func work(server asynq.RedisClientOpt, count int) []string {
	const poll = 50 * time.Millisecond
	worker := asynq.NewServer(server, asynq.Config{
		Concurrency: 1, Queues: map[string]int{"critical": 2, "default": 1}, StrictPriority: true,
		TaskCheckInterval: poll, DelayedTaskCheckInterval: poll,
		RetryDelayFunc: func(int, error, *asynq.Task) time.Duration { return poll },
	})
	handled := make(chan string, count)
	err := worker.Start(asynq.HandlerFunc(func(ctx context.Context, task *asynq.Task) error {
		handled <- task.Type()
		if retries, _ := asynq.GetRetryCount(ctx); task.Type() == "doomed" || task.Type() == "flaky" && retries < 2 {
			return errors.New("no luck")
		}
		_, err := task.ResultWriter().Write([]byte("done"))
		return err
	}))
	if err != nil {
		log.Fatal(err)
	}
	defer worker.Shutdown()
	runs := make([]string, count)
	for i := range runs {
		runs[i] = <-handled
	}
	return runs
}
